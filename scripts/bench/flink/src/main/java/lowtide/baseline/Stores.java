package lowtide.baseline;

import java.io.IOException;
import java.sql.SQLException;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;

/** Writes to both stores in batches: when one is full, at a checkpoint, and when events stop. */
final class Stores implements SinkWriter<Update> {
  private static final long IDLE_MILLIS = 50;

  private final Prices prices;
  private final History history;
  private final ProcessingTimeService clock;
  private int unreported;
  private int unreportedAtLastTick;

  Stores(String postgres, String clickHouse, ProcessingTimeService clock) throws IOException {
    try {
      this.prices = new Prices(postgres);
    } catch (SQLException e) {
      throw new IOException(e);
    }
    this.history = new History(clickHouse);
    this.clock = clock;
    tick(0);
  }

  private void tick(long unused) throws IOException {
    if (unreported > 0 && unreported == unreportedAtLastTick) {
      flush(false);
    }
    unreportedAtLastTick = unreported;
    clock.registerTimer(clock.getCurrentProcessingTime() + IDLE_MILLIS, this::tick);
  }

  @Override
  public void write(Update update, Context context) throws IOException {
    unreported++;
    prices.add(update);
    if (update.changed) {
      history.add(update);
    }
  }

  @Override
  public void flush(boolean endOfInput) throws IOException {
    prices.flush();
    history.flush();
    System.out.println(unreported);
    unreported = 0;
  }

  @Override
  public void close() throws SQLException {
    prices.close();
  }
}
