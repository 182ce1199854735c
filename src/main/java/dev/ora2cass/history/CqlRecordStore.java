package dev.ora2cass.history;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.Cql;
import dev.ora2cass.model.Failure;
import dev.ora2cass.target.Catalog;
import dev.ora2cass.target.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table {@code ora2cass_runs}. Its atomic changes are lightweight transactions. */
public final class CqlRecordStore implements RecordStore {
  private static final int FORMAT = 2;
  private static final String IN_PARTITION = " WHERE table_name = ? AND kind = ?";
  private static final String WHERE =
      IN_PARTITION + " AND write_time = 0 AND slice = 0 AND part = 0";
  private static final String SET = " SET format = " + FORMAT + ", detail = ?" + WHERE;

  private final Cluster cluster;
  private final String keyspace;
  private final String name;

  public CqlRecordStore(Cluster cluster, String keyspace) {
    this.cluster = cluster;
    this.keyspace = keyspace;
    this.name = Cql.name(keyspace) + "." + PipelineFile.RUNS_TABLE;
  }

  /** The statement that creates the table, unless it exists. Both formats have these columns. */
  public static List<String> cql(Catalog catalog) {
    return catalog.has(PipelineFile.RUNS_TABLE)
        ? List.of()
        : List.of(
            """
            CREATE TABLE IF NOT EXISTS %s.%s (
              table_name text, kind text, write_time bigint, slice int, part int, format int,
              command text, fill_time bigint, table_id uuid, loading boolean, finished boolean,
              whole boolean, row_count bigint, detail text, data blob,
              PRIMARY KEY ((table_name, kind), write_time, slice, part)
            ) WITH comment = 'What ora2cass wrote and when. Later runs need it.';\
            """
                .formatted(Cql.name(catalog.keyspace()), PipelineFile.RUNS_TABLE));
  }

  @Override
  public boolean exists() {
    return cluster.table(keyspace, PipelineFile.RUNS_TABLE).isPresent();
  }

  @Override
  public @Nullable String get(Key key) {
    return select(WHERE, key).stream().findFirst().map(row -> row.getString("detail")).orElse(null);
  }

  @Override
  public void put(Key key, String text, Duration life) {
    String ttl = life.isZero() ? "" : " USING TTL " + life.toSeconds();
    write("UPDATE " + name + ttl + SET, text, key.table(), key.kind());
  }

  @Override
  public @Nullable String exchange(Key key, @Nullable String expected, @Nullable String next) {
    // A key that holds nothing has a NULL detail, which the condition takes as any other value.
    String change = next == null ? "DELETE FROM " + name + WHERE : "UPDATE " + name + SET;
    Row result =
        write(
                change + (expected == null ? " IF detail = null" : " IF detail = ?"),
                Stream.of(next, key.table(), key.kind(), expected)
                    .filter(Objects::nonNull)
                    .toArray())
            .get(0);
    if (result.getBoolean("[applied]")) {
      return next;
    }
    return result.getColumnDefinitions().contains("detail") ? result.getString("detail") : null;
  }

  @Override
  public boolean replace(Key key, String next) {
    return write("UPDATE " + name + SET + " IF EXISTS", next, key.table(), key.kind())
        .get(0)
        .getBoolean("[applied]");
  }

  @Override
  public void tryRemove(Key key) {
    cluster.attempt(
        Duration.ofSeconds(3),
        "DELETE FROM " + name + WHERE + " IF EXISTS",
        key.table(),
        key.kind());
  }

  @Override
  public List<FormatOne.Run> formatOneRuns(String table) {
    return select(IN_PARTITION, FormatOne.key(table)).stream()
        .filter(row -> "migrate".equals(row.getString("command")))
        .map(
            row ->
                new FormatOne.Run(
                    row.getLong("write_time"),
                    row.getLong("fill_time"),
                    requireNonNull(row.getUuid("table_id")),
                    row.getBoolean("loading"),
                    row.getBoolean("finished"),
                    row.getBoolean("whole"),
                    row.getLong("row_count")))
        .toList();
  }

  private List<Row> select(String where, Key key) {
    if (!exists()) {
      return List.of();
    }
    List<Row> rows =
        cluster.query("read " + name, "SELECT * FROM " + name + where, key.table(), key.kind());
    if (rows.stream().anyMatch(row -> row.getInt("format") > FORMAT)) {
      throw Failure.mistake(
          "A later version of ora2cass has written to " + name + ". Use that version.");
    }
    return rows;
  }

  private List<Row> write(String cql, Object... values) {
    return cluster.query("write to " + name, cql, values);
  }
}
