package lowtide.baseline;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;

/** Reads and validates an event as a stream of tokens, passing over fields it does not need. */
final class EventReader extends AbstractDeserializationSchema<Update> {
  private static final JsonFactory JSON = new JsonFactory();
  private static final long MAX_LEAD_MILLIS = 5 * 60_000;

  private final Map<String, String> currencies;

  EventReader(Map<String, String> currencies) {
    this.currencies = currencies;
  }

  @Override
  public Update deserialize(byte[] value) throws IOException {
    Update update = new Update();
    try (JsonParser json = JSON.createParser(value)) {
      json.nextToken();
      for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
        json.nextToken();
        switch (field) {
          case "retailer_id" -> update.retailer = json.getText();
          case "sku" -> update.sku = json.getText();
          case "currency" -> update.currency = json.getText();
          case "availability" -> update.availability = json.getText();
          case "price" -> update.price = cents(json.getText());
          case "shipping" -> update.shipping = cents(json.getText());
          case "scraped_at" -> update.seenMillis = Instant.parse(json.getText()).toEpochMilli();
          default -> json.skipChildren();
        }
      }
    }
    return isValid(update) ? update : null;
  }

  private boolean isValid(Update update) {
    return update.price > 0
        && update.shipping >= 0
        && update.currency.equals(currencies.get(update.retailer))
        && update.seenMillis < System.currentTimeMillis() + MAX_LEAD_MILLIS;
  }

  private static long cents(String amount) {
    return new BigDecimal(amount).movePointRight(2).longValueExact();
  }
}
