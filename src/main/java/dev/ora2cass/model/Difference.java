package dev.ora2cass.model;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.data.ByteUtils;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One key under which the source and the target disagree.
 *
 * @param source the source's tuple, or null if it has none
 * @param target the target's tuple, or null if it has none
 */
public record Difference(@Nullable Tuple source, @Nullable Tuple target, Standing standing) {
  /** Whose doing a difference is, which decides whether a run may mend it. */
  public enum Standing {
    /** No other writer is known to be involved. */
    PLAIN,
    /** Nothing shows whose doing it is, but another writer has changed the table. */
    IN_DOUBT,
    /** Another writer changed or deleted the value before the snapshot, or may have. */
    CONFLICT,
    /** Another writer changed the value after the snapshot. */
    NEWER,
    /** It was changed after the snapshot, and both sides, read afresh, agree. */
    SETTLED
  }

  /** {@code MISSING}, {@code CHANGED}, {@code EXTRA} or {@code NEWER}. */
  public Count kind() {
    if (standing == Standing.NEWER || standing == Standing.SETTLED) {
      return Count.NEWER;
    }
    return source == null ? Count.EXTRA : target == null ? Count.MISSING : Count.CHANGED;
  }

  public boolean isConflict() {
    return standing == Standing.CONFLICT || standing == Standing.IN_DOUBT;
  }

  /** A tuple that has the key. */
  public Tuple either() {
    return source != null ? source : requireNonNull(target);
  }

  /** False for a master that is missing or extra along with its details, which stand for it. */
  public boolean isCounted() {
    return (source != null && target != null) || either().isLeaf();
  }

  public Difference as(Standing other) {
    return new Difference(source, target, other);
  }

  /** Whether the target lacks the source's row, or a value of it. */
  public boolean isAbsence() {
    return source != null
        && (target == null
            || IntStream.range(0, source.size())
                .anyMatch(i -> target.cell(i) == null && source.cell(i) != null));
  }

  /** Whether no write time tells when the target came to differ. */
  public boolean showsNoWriter() {
    return isAbsence() || requireNonNull(target).lastWriteTime() == Tuple.UNKNOWN;
  }

  /** The same difference, counted even if it is a master's. */
  public Difference counted() {
    return new Difference(
        source == null ? null : source.asLeaf(), target == null ? null : target.asLeaf(), standing);
  }

  public long heapBytes() {
    return (source == null ? 0 : source.heapBytes()) + (target == null ? 0 : target.heapBytes());
  }

  public byte[] toBytes() {
    @Nullable ByteBuffer[] sides = {pack(source), pack(target)};
    return new Tuple(standing.ordinal(), sides).toBytes();
  }

  public static Difference fromBytes(byte[] bytes) {
    Tuple sides = Tuple.fromBytes(bytes);
    return new Difference(
        unpack(sides.cell(0)), unpack(sides.cell(1)), Standing.values()[sides.relation()]);
  }

  private static @Nullable ByteBuffer pack(@Nullable Tuple tuple) {
    return tuple == null ? null : ByteBuffer.wrap(tuple.toBytes());
  }

  private static @Nullable Tuple unpack(@Nullable ByteBuffer bytes) {
    return bytes == null ? null : Tuple.fromBytes(ByteUtils.getArray(bytes));
  }
}
