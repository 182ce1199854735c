package dev.ora2cass.source;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * How a table's source rows are reached: in slices, and by key.
 *
 * @param rows an estimate, or 0 if there is none
 * @param plainKey whether the dictionary shows that the partition key is a table's own columns, so
 *     that a key which a lookup does not find is not there
 */
public record Slicing(List<Slice.Range> slices, long rows, Lookup lookup, boolean plainKey)
    implements Serializable {
  /** What it costs to read a list of keys. */
  public enum Lookup {
    /** About as much as their rows, through an index. */
    INDEXED,
    /** The source may scan the table for each list, but sends only their rows. */
    SCANNED,
    /** Conversion changes which keys are equal, so every row is read to pick them out. */
    FILTERED
  }

  /** The same, cut between other values of the first key column. */
  public Slicing between(List<String> bounds) {
    return new Slicing(
        IntStream.rangeClosed(0, bounds.size())
            .mapToObj(
                i ->
                    new Slice.Range(
                        i == 0 ? null : bounds.get(i - 1),
                        i == bounds.size() ? null : bounds.get(i)))
            .toList(),
        rows,
        lookup,
        plainKey);
  }

  public List<String> bounds() {
    return slices.stream().map(Slice.Range::to).filter(Objects::nonNull).toList();
  }
}
