package dev.ora2cass.source;

import dev.ora2cass.model.Tuple;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a table's source rows that holds whole partitions. Values are the first key column's.
 */
public sealed interface Slice {
  Range WHOLE = new Range(null, null);

  /**
   * From {@code from} up to but not including {@code to}. Null is open, and the first has the
   * NULLs.
   */
  record Range(@Nullable String from, @Nullable String to) implements Slice, Serializable {}

  /** Just these partitions, each a {@link Tuple} of the logical partition key. */
  record Keys(List<Tuple> keys) implements Slice {
    /** Oracle takes 1,000 values in a list. */
    public static final int MOST = 1000;
  }
}
