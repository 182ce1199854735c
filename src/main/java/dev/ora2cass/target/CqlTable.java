package dev.ora2cass.target;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import dev.ora2cass.layout.Unfold;
import dev.ora2cass.model.Cql;
import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** A {@link TargetTable} on a real cluster. */
public final class CqlTable implements TargetTable {
  private final Cluster cluster;
  private final Table table;
  private final long made = System.currentTimeMillis();

  public CqlTable(Cluster cluster, Table table) {
    this.cluster = cluster;
    this.table = table;
  }

  @Override
  public Description describe() {
    return cluster
        .table(table.keyspace(), table.name())
        .map(this::describe)
        .orElse(Description.ABSENT);
  }

  private Description describe(TableMetadata metadata) {
    UUID id = metadata.getId().orElse(Description.ABSENT.id());
    return new Description(
        id,
        truncatedAt(id),
        TimeUnit.SECONDS.toMicros(Catalog.seconds(metadata, "gc_grace_seconds")),
        metadata.getColumns().values().stream().filter(ColumnMetadata::isStatic).count()
            > table.statics().size());
  }

  /** The mark is a commit log position of twelve bytes, then the time. */
  private long truncatedAt(UUID id) {
    return cluster
        .queryIfAllowed("read system.local", "SELECT truncated_at FROM system.local")
        .flatMap(rows -> rows.stream().findFirst())
        .map(local -> requireNonNull(local.getMap(0, UUID.class, ByteBuffer.class)).get(id))
        .filter(mark -> mark.remaining() >= 20)
        .map(mark -> TimeUnit.MILLISECONDS.toMicros(mark.getLong(mark.position() + 12)))
        .orElse(0L);
  }

  @Override
  public boolean isEmpty() {
    return cluster.table(table.keyspace(), table.name()).isEmpty()
        || cluster
            .query(
                "read " + table.cqlName(),
                "SELECT "
                    + Cql.names(table.partitionKey())
                    + " FROM "
                    + table.cqlName()
                    + " LIMIT 1")
            .isEmpty();
  }

  @Override
  public long now() {
    return cluster.readClock();
  }

  @Override
  public boolean detailsEntries() {
    return cluster.detailsEntries();
  }

  @Override
  public boolean hasRestarted() {
    return cluster.session().getMetadata().getNodes().values().stream()
        .anyMatch(node -> node.getUpSinceMillis() > made);
  }

  @Override
  public void scan(TokenRange range, Unfold.Detail detail, Consumer<Tuple> out) {
    new TableReader(cluster, table, detail).open(range).forEach(out);
  }

  @Override
  public void read(List<List<ByteBuffer>> keys, ObjIntConsumer<Cursor<Tuple>> out) {
    new TableReader(cluster, table, Unfold.Detail.WRITE_TIMES).readAll(keys, out);
  }

  @Override
  public TableWriter writer(long writeTime, WritePermit permit) {
    return table.hasCounters()
        ? new CounterWriter(cluster, table, permit)
        : new BatchWriter(cluster, table, writeTime, permit);
  }
}
