package dev.ora2cass.reconcile;

import com.datastax.oss.driver.api.core.data.ByteUtils;
import dev.ora2cass.model.Packed;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one side holds in a partition or, for an index, in one copy of a row. It is small enough to
 * be kept for the whole table, and tells which keys to read again.
 *
 * @param token of the key under which the source has it
 * @param sum of its tuples' hashes, negative for the target, so that equal sides cancel out
 * @param keySum of the hashes of their keys, which a second read must give again
 * @param leaves how many rows it counts as
 * @param rows the key's hash and the hash of each Cassandra row, in pairs; none for one row or very
 *     many
 * @param address its stored key or, if it is {@code NAMED} or {@code REJECTED}, the source's
 */
@SuppressWarnings("ArrayRecordComponent") // Fingerprints are never compared.
record Fingerprint(
    long token,
    long sum,
    Origin origin,
    int slice,
    int keySum,
    long leaves,
    long firstExpiry,
    long[] rows,
    Tuple address) {
  enum Origin {
    SOURCE,
    TARGET,
    /** The source has a rejected row here, whose copy in the target is not extra. */
    REJECTED,
    /** The user named the partition, and nothing is known of it. */
    NAMED
  }

  static Fingerprint mark(Origin origin, int slice, long token, Tuple address) {
    return new Fingerprint(token, 0, origin, slice, 0, 0, Tuple.NEVER, new long[0], address);
  }

  // A frame's first fields can be read without decoding the rest.

  static long token(ByteBuffer frame) {
    return frame.getLong(0);
  }

  static long sum(ByteBuffer frame) {
    return frame.getLong(Long.BYTES);
  }

  static Origin origin(ByteBuffer frame) {
    return Origin.values()[frame.get(2 * Long.BYTES)];
  }

  byte[] toBytes() {
    boolean ofSource = origin != Origin.TARGET;
    ByteBuffer out =
        ByteBuffer.allocate(
            (ofSource ? 45 : 21)
                + Long.BYTES * rows.length
                + Integer.BYTES * address.size()
                + address.bytes());
    out.putLong(token)
        .putLong(sum)
        .put((byte) origin.ordinal())
        .putShort((short) rows.length)
        .putShort((short) address.size());
    if (ofSource) {
      out.putInt(slice).putInt(keySum).putLong(leaves).putLong(firstExpiry);
    }
    for (long hash : rows) {
      out.putLong(hash);
    }
    for (int i = 0; i < address.size(); i++) {
      Packed.put(out, address.cell(i));
    }
    return out.array();
  }

  static Fingerprint from(ByteBuffer frame) {
    // A copy lets go of the block that the frame is in.
    ByteBuffer in = ByteBuffer.wrap(ByteUtils.getArray(frame)).position(2 * Long.BYTES + 1);
    long[] rows = new long[in.getShort()];
    @Nullable ByteBuffer[] address = new ByteBuffer[in.getShort()];
    boolean ofSource = origin(frame) != Origin.TARGET;
    int slice = ofSource ? in.getInt() : 0;
    int keySum = ofSource ? in.getInt() : 0;
    long leaves = ofSource ? in.getLong() : 0;
    long firstExpiry = ofSource ? in.getLong() : Tuple.NEVER;
    Arrays.setAll(rows, i -> in.getLong());
    Arrays.setAll(address, i -> Packed.next(in));
    return new Fingerprint(
        token(frame),
        sum(frame),
        origin(frame),
        slice,
        keySum,
        leaves,
        firstExpiry,
        rows,
        new Tuple(0, address));
  }

  /** The key under which the source has it. */
  Tuple sourceKey(TablePlan plan) {
    return origin == Origin.REJECTED || origin == Origin.NAMED ? address : plan.sourceKey(address);
  }
}
