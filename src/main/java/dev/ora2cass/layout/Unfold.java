package dev.ora2cass.layout;

import static java.util.Objects.requireNonNull;

import dev.ora2cass.model.Column;
import dev.ora2cass.model.Cql;
import dev.ora2cass.model.CqlType;
import dev.ora2cass.model.Packed;
import dev.ora2cass.model.Pivot;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the rows that Cassandra returns back into tuples: each master once, before its details. */
public final class Unfold {
  /** What is read of each cell. */
  public enum Detail {
    VALUES,
    /** Values and TTLs. */
    TTLS,
    /** Values, TTLs and write times. */
    WRITE_TIMES
  }

  private final Table table;
  private final boolean ttls;
  private final boolean writeTimes;
  private final boolean ofEntries;
  private final Expiry expiry;

  // A row has its key, statics, regular columns and pivots; then their TTLs; then their write
  // times.
  private final int partitionSize;
  private final int keySize;
  private final int regularStart;
  private final int pivotStart;
  private final int toTtl;
  private final int toWriteTime;

  private @Nullable Tuple lastKey;

  /** {@code ofEntries} is whether Cassandra gives entries' TTLs and write times, as from 5.0 on. */
  public Unfold(Table table, Detail detail, boolean ofEntries) {
    this.table = table;
    this.ofEntries = ofEntries;
    ttls = detail != Detail.VALUES && !table.hasCounters() && !table.ttl().countsFromWrite();
    writeTimes = detail == Detail.WRITE_TIMES && !table.hasCounters();
    expiry = new Expiry(table, table.rows().columns());
    partitionSize = table.partitionKey().size();
    keySize = table.primaryKey().size();
    regularStart = keySize + table.statics().size();
    pivotStart = regularStart + table.regular().size();
    toTtl = pivotStart + table.pivots().size() - keySize;
    toWriteTime = toTtl + (!ttls ? 0 : ofEntries ? toTtl : pivotStart - keySize);
  }

  /** What the query must select, in order. */
  public List<String> selectors() {
    List<String> values =
        Stream.concat(
                Stream.concat(table.statics().stream(), table.regular().stream())
                    .map(Column::cqlName),
                table.pivots().stream().map(pivot -> Cql.name(pivot.name())))
            .toList();
    List<String> detailed = ofEntries ? values : values.subList(0, pivotStart - keySize);
    List<String> selectors = new ArrayList<>();
    table.primaryKey().forEach(column -> selectors.add(column.cqlName()));
    selectors.addAll(values);
    if (ttls) {
      detailed.forEach(name -> selectors.add("TTL(" + name + ")"));
    }
    if (writeTimes) {
      detailed.forEach(name -> selectors.add("WRITETIME(" + name + ")"));
    }
    return selectors;
  }

  /**
   * Unfolds the next row, which is given as its bytes by position.
   *
   * @param now Cassandra's clock when the row was read, in epoch milliseconds
   */
  public void accept(IntFunction<@Nullable ByteBuffer> row, long now, Consumer<Tuple> out) {
    boolean staticsAlone = keySize > partitionSize && row.apply(partitionSize) == null;
    if (regularStart > keySize && startsPartition(row)) {
      Tuple statics =
          new Tuple(0, cells(row, partitionSize, keySize, regularStart), staticsAlone, Tuple.NEVER);
      if (!staticsAlone || !table.isVacant(statics)) {
        out.accept(detailed(statics, row, partitionSize, keySize, now));
      }
    }
    if (staticsAlone) {
      return;
    }
    @Nullable ByteBuffer[] cells = cells(row, keySize, regularStart, pivotStart);
    if (table.hasCounters()) {
      Arrays.setAll(cells, i -> cells[i] == null ? CqlType.COUNTER.encode(0L) : cells[i]);
    }
    boolean leaf = true;
    for (int pivot = 0; pivot < table.pivots().size(); pivot++) {
      leaf &= isEmpty(row.apply(pivotStart + pivot));
    }
    Tuple expected = new Tuple(table.rows().id(), cells, leaf, expiry.of(cells));
    Tuple master = detailed(expected, row, keySize, regularStart, now);
    out.accept(master);
    // Entries whose own TTLs cannot be read are taken to share their row's.
    long entriesExpire =
        ofEntries || master.hasStrayTtl() ? expected.expiresAt() : master.expiresAt();
    for (int pivot = 0; !leaf && pivot < table.pivots().size(); pivot++) {
      entries(master, entriesExpire, pivot, row, now, out);
    }
  }

  /** Forgets the last partition, so that its static columns are given again if it is read again. */
  public void reset() {
    lastKey = null;
  }

  private boolean startsPartition(IntFunction<@Nullable ByteBuffer> row) {
    Tuple key = new Tuple(0, cells(row, partitionSize, 0, 0));
    boolean starts = lastKey == null || !table.samePartition(lastKey, key);
    lastKey = key;
    return starts;
  }

  private static boolean isEmpty(@Nullable ByteBuffer collection) {
    return collection == null
        || !collection.hasRemaining()
        || collection.getInt(collection.position()) == 0;
  }

  private void entries(
      Tuple master,
      long expiresAt,
      int index,
      IntFunction<@Nullable ByteBuffer> row,
      long now,
      Consumer<Tuple> out) {
    ByteBuffer collection = row.apply(pivotStart + index);
    if (collection == null || isEmpty(collection)) {
      return;
    }
    Pivot pivot = table.pivots().get(index);
    ByteBuffer in = collection.duplicate();
    ByteBuffer lives = ttls && ofEntries ? elements(row.apply(pivotStart + index + toTtl)) : null;
    ByteBuffer times =
        writeTimes && ofEntries ? elements(row.apply(pivotStart + index + toWriteTime)) : null;
    for (int left = in.getInt(); left > 0; left--) {
      @Nullable ByteBuffer[] cells = new ByteBuffer[keySize + 1 + pivot.values().size()];
      for (int i = 0; i < keySize; i++) {
        cells[i] = master.cell(i);
      }
      cells[keySize] = Packed.next(in);
      ByteBuffer fields = pivot.typeName() == null ? in : requireNonNull(Packed.next(in));
      for (int i = keySize + 1; i < cells.length; i++) {
        cells[i] = Packed.next(fields);
      }
      Tuple entry = new Tuple(table.entriesOf(index).id(), cells, true, expiresAt);
      long real = lives == null ? expiresAt : Expiry.real(Packed.next(lives), now);
      if (!Expiry.agrees(expiresAt, real)) {
        entry = Expiry.instead(entry, real);
      }
      if (times != null) {
        long[] written = new long[cells.length];
        Arrays.fill(written, micros(Packed.next(times)));
        entry = entry.writtenAt(written);
      }
      out.accept(entry);
    }
  }

  /** A list, past its count. */
  private static ByteBuffer elements(@Nullable ByteBuffer list) {
    return list == null
        ? ByteBuffer.allocate(0)
        : list.duplicate().position(list.position() + Integer.BYTES);
  }

  private static @Nullable ByteBuffer[] cells(
      IntFunction<@Nullable ByteBuffer> row, int key, int from, int to) {
    @Nullable ByteBuffer[] cells = new ByteBuffer[key + to - from];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = row.apply(i < key ? i : from + i - key);
    }
    return cells;
  }

  /**
   * Adds real TTLs and write times to a tuple whose values stand in the row from {@code from} on.
   */
  private Tuple detailed(
      Tuple tuple, IntFunction<@Nullable ByteBuffer> row, int key, int from, long now) {
    Tuple detailed = tuple;
    for (int i = key; ttls && i < tuple.size(); i++) {
      long real = Expiry.real(row.apply(from + i - key + toTtl), now);
      if (tuple.cell(i) != null && !Expiry.agrees(tuple.expiresAt(), real)) {
        detailed = Expiry.instead(tuple, real);
        // A TTL is the graver fault, since it takes the value away.
        if (detailed.hasStrayTtl()) {
          break;
        }
      }
    }
    if (!writeTimes) {
      return detailed;
    }
    long[] times = new long[tuple.size()];
    Arrays.setAll(
        times, i -> i < key ? Tuple.UNKNOWN : micros(row.apply(from + i - key + toWriteTime)));
    return detailed.writtenAt(times);
  }

  private static long micros(@Nullable ByteBuffer time) {
    return time == null ? Tuple.UNKNOWN : time.getLong(time.position());
  }
}
