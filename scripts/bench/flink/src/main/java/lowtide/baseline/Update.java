package lowtide.baseline;

/** What the job keeps of an event. Its public fields let Flink use its quick POJO serializer. */
public final class Update implements Cloneable {
  public String retailer;
  public String sku;
  public String currency;
  public String availability;
  public long price;
  public long shipping;
  public long seenMillis;
  public int version;
  public boolean changed;

  /** Names the listing. */
  public String key() {
    return retailer + ' ' + sku;
  }

  /** Returns one that can be kept, since Flink reuses the objects that it passes on. */
  Update copy() {
    try {
      return (Update) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
