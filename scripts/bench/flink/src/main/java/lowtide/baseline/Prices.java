package lowtide.baseline;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Updates a copy of Lowtide's listings, with one statement for each batch. */
final class Prices {
  private static final int BATCH = 10_000;
  private static final String UPDATE =
      """
      UPDATE flink_listings l
      SET price = u.price, shipping = u.shipping, availability = u.availability,
        version = u.version, seen_at = to_timestamp(u.seen / 1000.0::float8),
        stale_at = to_timestamp(u.seen / 1000.0::float8 + 172800)
      FROM unnest(?::text[], ?::text[], ?::text[], ?::int8[], ?::int8[], ?::int8[], ?::int8[])
        AS u(retailer_id, sku, availability, price, shipping, seen, version)
      WHERE l.retailer_id = u.retailer_id AND l.sku = u.sku AND l.sku <> ''
      """;

  private final Connection connection;
  private final PreparedStatement update;
  private final Map<String, Update> latest = new HashMap<>(2 * BATCH);

  Prices(String url) throws SQLException {
    connection = DriverManager.getConnection(url);
    update = connection.prepareStatement(UPDATE);
  }

  void add(Update next) throws IOException {
    latest.put(next.key(), next.copy());
    if (latest.size() == BATCH) {
      flush();
    }
  }

  void flush() throws IOException {
    List<Update> rows = new ArrayList<>(latest.values());
    try {
      update.setObject(1, rows.stream().map(u -> u.retailer).toArray(String[]::new));
      update.setObject(2, rows.stream().map(u -> u.sku).toArray(String[]::new));
      update.setObject(3, rows.stream().map(u -> u.availability).toArray(String[]::new));
      update.setObject(4, rows.stream().mapToLong(u -> u.price).toArray());
      update.setObject(5, rows.stream().mapToLong(u -> u.shipping).toArray());
      update.setObject(6, rows.stream().mapToLong(u -> u.seenMillis).toArray());
      update.setObject(7, rows.stream().mapToLong(u -> u.version).toArray());
      update.executeUpdate();
    } catch (SQLException e) {
      throw new IOException(e);
    }
    latest.clear();
  }

  void close() throws SQLException {
    connection.close();
  }
}
