package dev.ora2cass.pipeline;

import static java.util.stream.Collectors.joining;

import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.CqlType;
import dev.ora2cass.model.PartitionSizes;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums the rows and bytes of each partition, from tuples that come a partition at a time. */
public final class Measure {
  private static final int MOST_OPEN = 50_000;

  private final Table table;
  private final PartitionSizes sizes;
  private final long[] entries;
  private @Nullable Tuple partition;
  private long rows;
  private long bytes;

  private Measure(Table table, PartitionSizes sizes) {
    this.table = table;
    this.sizes = sizes;
    this.entries = new long[table.relations().size()];
  }

  public static TupleSink open(Layout layout, boolean thorough, Outcome outcome, Parts parts) {
    if (layout.regroups()) {
      return thorough ? subtotals(layout.stored(), parts) : TupleSink.of(tuple -> {}, () -> {});
    }
    Measure measure = new Measure(layout.stored(), outcome.sizes());
    return TupleSink.of(measure::add, measure::finish);
  }

  private void add(Tuple tuple) {
    if (tuple.relation() == table.rows().id()) {
      Arrays.fill(entries, 0);
    } else if (tuple.relation() > table.rows().id()) {
      sizes.addCollection(++entries[tuple.relation()]);
    }
    add(tuple, tuple.isLeaf() ? 1 : 0, ownBytes(table, tuple));
  }

  /** A key is stored once, not with each of its details. */
  private static int ownBytes(Table table, Tuple tuple) {
    return tuple.bytes(
        tuple.relation() > table.rows().id() ? table.rows().keySize() : table.partitionKey().size(),
        tuple.size());
  }

  private void add(Tuple key, long moreRows, long moreBytes) {
    if (partition == null || !table.samePartition(partition, key)) {
      finish();
      partition = key;
      bytes = key.bytes(0, table.partitionKey().size());
    }
    rows += moreRows;
    bytes += moreBytes;
  }

  private void finish() {
    Tuple key = partition;
    if (key != null) {
      sizes.add(() -> name(key), rows, bytes);
    }
    partition = null;
    rows = 0;
  }

  private String name(Tuple key) {
    List<Column> columns = table.partitionKey();
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i).name() + "=" + columns.get(i).type().text(key.cell(i)))
        .collect(joining(", "));
  }

  /** Partitions that span slices are summed in part here, and in full by {@link #total}. */
  private static TupleSink subtotals(Table table, Parts parts) {
    Map<List<ByteBuffer>, long[]> open = new HashMap<>();
    Runnable flush =
        () -> {
          open.forEach(
              (key, sums) ->
                  parts.add(
                      Outcome.PARTITIONS,
                      Tuple.of(
                              0,
                              Stream.concat(
                                      key.stream(),
                                      Arrays.stream(sums).mapToObj(CqlType.BIGINT::encode))
                                  .toList())
                          .toBytes()));
          open.clear();
        };
    return TupleSink.of(
        tuple -> {
          long[] sums =
              open.computeIfAbsent(tuple.prefix(table.partitionKey().size()), key -> new long[2]);
          sums[0]++;
          sums[1] += ownBytes(table, tuple);
          if (open.size() >= MOST_OPEN) {
            flush.run();
          }
        },
        flush);
  }

  /** Adds the subtotals that slices left in files to the outcome's sizes. */
  public static void total(Table table, Outcome outcome, Storage work) {
    try (Sorter<Tuple> sorter = new Sorter<>(table::comparePartitions, Tuple.CODEC)) {
      outcome
          .files(Outcome.PARTITIONS)
          .forEach(file -> work.frames(file, Tuple::fromBytes).forEach(sorter::add));
      Measure measure = new Measure(table, outcome.sizes());
      int at = table.partitionKey().size();
      sorter
          .sorted()
          .forEach(
              sums ->
                  measure.add(
                      sums,
                      sums.key(at).duplicate().getLong(),
                      sums.key(at + 1).duplicate().getLong()));
      measure.finish();
    }
  }
}
