package lowtide.baseline;

import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Drops late events, duplicates and moves of over 50%, from state on the heap. */
final class Gate extends KeyedProcessFunction<String, Update, Update> {
  private static final long DUPLICATE_MILLIS = 5 * 60_000;

  /** The listing's price, shipping, availability, last time seen and version. */
  private transient ValueState<long[]> known;

  @Override
  public void open(OpenContext context) {
    known = getRuntimeContext().getState(new ValueStateDescriptor<>("known", long[].class));
  }

  @Override
  public void processElement(Update update, Context context, Collector<Update> out)
      throws IOException {
    long[] last = known.value();
    long availability = update.availability.hashCode();
    update.changed =
        last == null
            || update.price != last[0]
            || update.shipping != last[1]
            || availability != last[2];
    if (last != null) {
      long age = update.seenMillis - last[3];
      boolean doubtful = 2 * Math.abs(update.price - last[0]) > last[0];
      if (age <= 0 || doubtful || !update.changed && age < DUPLICATE_MILLIS) {
        return;
      }
    }
    update.version = (last == null ? 1 : (int) last[4]) + (update.changed ? 1 : 0);
    known.update(
        new long[] {
          update.price, update.shipping, availability, update.seenMillis, update.version
        });
    out.collect(update);
  }
}
