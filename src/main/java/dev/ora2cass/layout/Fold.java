package dev.ora2cass.layout;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.CqlType;
import dev.ora2cass.model.Packed;
import dev.ora2cass.model.Pivot;
import dev.ora2cass.model.Relation;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Turns tuples into writes. The entries of one row that come together go in one write. */
public final class Fold {
  private static final int MAX_COLLECTION_BYTES = 128 << 10;

  private final Table table;
  private final LongSupplier clock;
  private final Consumer<Write> out;
  private final List<String> puts;
  private final List<List<Tuple>> entries;
  private @Nullable Tuple lastEntry;
  private int entryBytes;

  /** {@code clock} is Cassandra's, in epoch milliseconds, since TTLs run by it. */
  public Fold(Table table, LongSupplier clock, Consumer<Write> out) {
    this.clock = clock;
    this.table = table;
    this.out = out;
    puts = table.relations().stream().map(relation -> Statements.put(table, relation)).toList();
    entries = table.relations().stream().<List<Tuple>>map(relation -> new ArrayList<>()).toList();
  }

  /** Stores a tuple that the table does not have. Its NULLs are left unset. */
  public void insert(Tuple tuple) {
    put(tuple, null);
  }

  /** Stores the given cells of a tuple, and clears those that are NULL. */
  public void update(Tuple tuple, BitSet cells) {
    put(tuple, cells);
  }

  private void put(Tuple tuple, @Nullable BitSet only) {
    Relation relation = table.relationOf(tuple);
    if (relation.level() == Relation.Level.ENTRY) {
      hold(tuple);
      return;
    }
    flush();
    if (only == null
        && relation.level() == Relation.Level.STATIC
        && tuple.allNull(relation.keySize(), tuple.size())) {
      return;
    }
    boolean ttl = Statements.hasTtl(table, relation);
    @Nullable ByteBuffer[] values = new ByteBuffer[tuple.size() + (ttl ? 1 : 0)];
    for (int i = 0; i < tuple.size(); i++) {
      ByteBuffer cell = tuple.cell(i);
      boolean bound = only == null ? cell != null : i < relation.keySize() || only.get(i);
      values[i] = bound ? cell : ProtocolConstants.UNSET_VALUE;
    }
    if (ttl) {
      values[tuple.size()] = ttl(tuple);
    }
    out.accept(Write.of(puts.get(relation.id()), tuple, values, tuple.size() - relation.keySize()));
  }

  public void delete(Tuple tuple) {
    flush();
    Relation relation = table.relationOf(tuple);
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    if (relation.pivot() != null) {
      values.add(collection(List.of(tuple), relation.keySize() - 1, 0, false));
    }
    values.addAll(table.rowKeyOf(tuple));
    out.accept(
        Write.of(Statements.delete(table, relation), tuple, values, relation.columns().size()));
  }

  public void deletePartition(Tuple tuple) {
    deleteRows(tuple, table.partitionKey().size(), "", List.of());
  }

  /**
   * Deletes two rows of a partition and all between them, in Cassandra's order. CQL bounds one
   * column at a time, so this takes a range at the first column in which the two differ, and one at
   * each end for every later column.
   */
  public void deleteRange(Tuple first, Tuple last) {
    int end = table.rows().keySize() - 1;
    int split = table.partitionKey().size();
    while (split < end
        && table.primaryKey().get(split).type().compare(first.key(split), last.key(split)) == 0) {
      split++;
    }
    deleteRows(
        first,
        split,
        bound(split, true) + bound(split, false),
        List.of(first.key(split), last.key(split)));
    for (int column = split + 1; column <= end; column++) {
      deleteRows(first, column, bound(column, true), List.of(first.key(column)));
      deleteRows(last, column, bound(column, false), List.of(last.key(column)));
    }
  }

  /**
   * The condition for what comes after a value, or before it. Only the last column's includes it.
   */
  private String bound(int keyColumn, boolean after) {
    Column column = table.primaryKey().get(keyColumn);
    return " AND "
        + column.cqlName()
        + (after != table.isDescending(column) ? " >" : " <")
        + (keyColumn == table.rows().keySize() - 1 ? "= ?" : " ?");
  }

  private void deleteRows(Tuple tuple, int keySize, String conditions, List<ByteBuffer> bounds) {
    flush();
    List<@Nullable ByteBuffer> values = new ArrayList<>(tuple.prefix(keySize));
    values.addAll(bounds);
    // A range has two ends, each with a key.
    out.accept(
        Write.of(
            Statements.deleteRows(table, keySize, conditions), tuple, values, 2 * values.size()));
  }

  /** Empties the collection that an entry is in. Entries written at the same time stay. */
  public void clear(Tuple entry) {
    flush();
    Pivot pivot = requireNonNull(table.relationOf(entry).pivot());
    out.accept(
        Write.of(
            Statements.clear(table, pivot),
            entry,
            new ArrayList<@Nullable ByteBuffer>(table.rowKeyOf(entry)),
            1));
  }

  private void hold(Tuple entry) {
    int bytes = entry.bytes(table.rows().keySize(), entry.size());
    if (lastEntry != null
        && (entryBytes + bytes > MAX_COLLECTION_BYTES || !sameRow(lastEntry, entry))) {
      flush();
    }
    entries.get(entry.relation()).add(entry);
    entryBytes += bytes + Integer.BYTES * entry.size();
    lastEntry = entry;
  }

  private boolean sameRow(Tuple a, Tuple b) {
    for (int i = 0; i < table.rows().keySize(); i++) {
      if (!a.key(i).equals(b.key(i))) {
        return false;
      }
    }
    return a.expiresAt() == b.expiresAt();
  }

  /** Sends the entries that are held. */
  public void flush() {
    Tuple row = lastEntry;
    if (row == null) {
      return;
    }
    for (Relation relation : table.relations()) {
      List<Tuple> held = entries.get(relation.id());
      if (!held.isEmpty()) {
        List<@Nullable ByteBuffer> values = new ArrayList<>();
        if (Statements.hasTtl(table, relation)) {
          values.add(ttl(row));
        }
        values.add(
            collection(
                held,
                relation.keySize() - 1,
                relation.values().size(),
                requireNonNull(relation.pivot()).typeName() != null));
        values.addAll(row.prefix(table.rows().keySize()));
        out.accept(Write.of(puts.get(relation.id()), row, values, held.size()));
        held.clear();
      }
    }
    lastEntry = null;
    entryBytes = 0;
  }

  /** A set of the cells at {@code by}, or a map from them to the {@code values} cells after it. */
  private static ByteBuffer collection(List<Tuple> entries, int by, int values, boolean userType) {
    int end = by + 1 + values;
    int lengths = Integer.BYTES * (1 + values + (userType ? 1 : 0));
    int size = Integer.BYTES;
    for (Tuple entry : entries) {
      size += lengths + entry.bytes(by, end);
    }
    ByteBuffer collection = ByteBuffer.allocate(size).putInt(entries.size());
    for (Tuple entry : entries) {
      Packed.put(collection, entry.cell(by));
      if (userType) {
        collection.putInt(Integer.BYTES * values + entry.bytes(by + 1, end));
      }
      for (int i = by + 1; i < end; i++) {
        Packed.put(collection, entry.cell(i));
      }
    }
    return collection.flip();
  }

  /** Rounded up, so that no row goes before its time. Zero is no TTL. */
  private ByteBuffer ttl(Tuple tuple) {
    long seconds =
        tuple.expiresAt() == Tuple.NEVER
            ? 0
            : Math.max(1, (tuple.expiresAt() - clock.getAsLong()) / 1000 + 2);
    return CqlType.INT.encode((int) seconds);
  }
}
