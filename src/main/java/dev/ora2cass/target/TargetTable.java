package dev.ora2cass.target;

import dev.ora2cass.layout.Unfold;
import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** One Cassandra table, as a run reads and writes it. */
public interface TargetTable {
  /**
   * What the server says of a table. Times are in microseconds.
   *
   * @param id changes when the table is re-created
   * @param truncatedAt 0 if it never was, or if that is not known
   * @param grace how long a delete is remembered
   * @param hasOtherStatics whether it has static columns that the mapping does not name
   */
  record Description(UUID id, long truncatedAt, long grace, boolean hasOtherStatics) {
    public static final Description ABSENT = new Description(new UUID(0, 0), 0, 0, false);
  }

  Description describe();

  /** True too if the table does not exist. */
  boolean isEmpty();

  /** Cassandra's clock, in epoch milliseconds. */
  long now();

  /** Whether the server gives the TTLs and write times of a collection's entries. */
  boolean detailsEntries();

  /**
   * Whether a node has come back since this object was made. Cassandra acknowledges a write before
   * its commit log is on disk, so a node that crashed may have lost some.
   */
  boolean hasRestarted();

  /** Gives a token range's tuples, in Cassandra's order. */
  void scan(TokenRange range, Unfold.Detail detail, Consumer<Tuple> out);

  /**
   * Reads under each key, which is a partition key that the first clustering values may follow.
   * {@code out} gets each key's tuples, with TTLs and write times, and its place in the list.
   */
  void read(List<List<ByteBuffer>> keys, ObjIntConsumer<Cursor<Tuple>> out);

  /** {@code writeTime} is in epoch microseconds. */
  TableWriter writer(long writeTime, WritePermit permit);
}
