package lowtide.baseline;

import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** Inserts changes into a copy of Lowtide's history, as RowBinary over HTTP. */
final class History {
  private static final int BATCH_BYTES = 4 << 20;
  private static final String INSERT = "INSERT INTO flink_history FORMAT RowBinary";

  private final URI address;
  private final ByteBuffer rows =
      ByteBuffer.allocate(BATCH_BYTES + 1024).order(ByteOrder.LITTLE_ENDIAN);

  History(String url) {
    address = URI.create(url + "/?query=" + URLEncoder.encode(INSERT, StandardCharsets.UTF_8));
  }

  void add(Update change) throws IOException {
    long listing = (long) change.retailer.hashCode() << 32 | change.sku.hashCode() & 0xFFFFFFFFL;
    rows.putLong(listing).putInt(change.version).putLong(change.seenMillis * 1000);
    rows.put((byte) 0).putLong(change.price).put((byte) 0).putLong(change.shipping);
    for (String word : new String[] {change.currency, change.availability, "new"}) {
      rows.put((byte) word.length()).put(word.getBytes(StandardCharsets.US_ASCII));
    }
    if (rows.position() >= BATCH_BYTES) {
      flush();
    }
  }

  void flush() throws IOException {
    if (rows.position() == 0) {
      return;
    }
    HttpURLConnection post = (HttpURLConnection) address.toURL().openConnection();
    byte[] login = address.getUserInfo().getBytes(StandardCharsets.UTF_8);
    post.setRequestProperty("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    post.setDoOutput(true);
    post.setFixedLengthStreamingMode(rows.position());
    try (OutputStream body = post.getOutputStream()) {
      body.write(rows.array(), 0, rows.position());
    }
    post.getInputStream().close();
    rows.clear();
  }
}
