package lowtide.baseline;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Takes price events from Kafka to PostgreSQL and ClickHouse, and prints how many are stored. */
public final class PriceJob {
  private PriceJob() {}

  /** Runs until killed. Arguments: brokers, JDBC URL, ClickHouse URL, a folder, parallelism. */
  public static void main(String[] args) throws Exception {
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                "parallelism.default", args[4],
                "pipeline.object-reuse", "true",
                "pipeline.generic-types", "false",
                "state.backend.type", "hashmap",
                "execution.checkpointing.interval", "60 s",
                // The writes can be repeated, so barriers need not be aligned.
                "execution.checkpointing.mode", "AT_LEAST_ONCE",
                "execution.checkpointing.dir", Path.of(args[3]).toUri().toString(),
                "restart-strategy.type", "none",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1"));
    // The benchmark stops the process while it is another contestant's turn.
    settings.setString("heartbeat.timeout", "1 h");
    settings.setString("execution.checkpointing.timeout", "1 h");
    settings.setString("taskmanager.bind-host", "127.0.0.1");
    KafkaSource<Update> source =
        KafkaSource.<Update>builder()
            .setBootstrapServers(args[0])
            .setTopics("raw-price-events")
            .setGroupId("flink")
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setProperty("max.poll.records", "10000")
            .setValueOnlyDeserializer(new EventReader(currencies(args[1])))
            .build();
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(settings);
    flink
        .fromSource(source, WatermarkStrategy.noWatermarks(), "raw-price-events")
        .keyBy(Update::key)
        .process(new Gate())
        .sinkTo(context -> new Stores(args[1], args[2], context.getProcessingTimeService()));
    flink.execute();
  }

  private static Map<String, String> currencies(String url) throws SQLException {
    Map<String, String> currencies = new HashMap<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT id, currencies[1] FROM retailers")) {
      while (rows.next()) {
        currencies.put(rows.getString(1), rows.getString(2));
      }
    }
    return currencies;
  }
}
