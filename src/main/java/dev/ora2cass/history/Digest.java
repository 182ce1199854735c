package dev.ora2cass.history;

import dev.ora2cass.layout.Expiry;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.target.TokenRange;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Order-free sums of a table's {@linkplain TupleHasher hashes}. They are kept by token bucket, so
 * that a part of the ring can be checked alone. They are also kept by column and window of expiry
 * time, so that a mapping can gain or lose a column, and rows can expire.
 *
 * @param windows a sum for each column, by the second at which the window starts
 */
@SuppressWarnings("ArrayRecordComponent") // Sums change in place, and are compared by methods.
public record Digest(Scheme scheme, List<String> columns, long[] buckets, Map<Long, long[]> windows)
    implements Serializable {
  /**
   * How sums are grouped.
   *
   * @param origin in epoch seconds
   * @param buckets a power of two
   */
  public record Scheme(long origin, int buckets) implements Serializable {
    private static final int FEWEST_BUCKETS = 256;

    /** Both the number of buckets and the rows in each grow with the square root of the table. */
    public static int bucketsFor(long rows) {
      return Math.max(FEWEST_BUCKETS, Integer.highestOneBit((int) Math.sqrt((double) rows) / 4));
    }

    public int bucket(long token) {
      return (int) Math.multiplyHigh((token - Long.MIN_VALUE) >>> 1, 2L * buckets);
    }

    /** Past the last bucket the sum wraps round, so that one less is the last token. */
    public TokenRange range(int bucket) {
      long first = Long.MIN_VALUE + bucket * (Long.divideUnsigned(-1, buckets) + 1);
      return new TokenRange(first, first + Long.divideUnsigned(-1, buckets));
    }

    /**
     * A window is a power of two seconds long, and at most a sixteenth of its distance from the
     * origin. So there are few, and those of a later origin fit into those of an earlier one.
     */
    private long length(long second) {
      long length = Long.highestOneBit(Math.max(1, (second - origin) / 16));
      return length > 1 && (second & -length) - origin < 16 * length ? length / 2 : length;
    }

    private long window(long second) {
      return second == Tuple.NEVER ? second : Math.max(origin, second & -length(second));
    }
  }

  public static Digest empty(Scheme scheme) {
    return new Digest(scheme, new ArrayList<>(), new long[scheme.buckets()], new HashMap<>());
  }

  /** Sums the tuples of one table into a new digest. */
  public static final class Builder {
    private final Table table;
    private final TupleHasher hasher;
    private final Digest digest;
    private @Nullable Tuple last;
    private int bucket;
    private long[] window = {};

    public Builder(Table table, Scheme scheme) {
      this.table = table;
      this.hasher = new TupleHasher(table);
      this.digest = empty(scheme);
      digest.columns.addAll(hasher.columns());
    }

    public TupleHasher hasher() {
      return hasher;
    }

    /** Returns the tuple's hash, given that of its {@linkplain TupleHasher#key key}. */
    public long add(Tuple tuple, long key) {
      if (last == null || !last.expiresWith(tuple)) {
        long second =
            tuple.hasStrayTtl() || tuple.expiresAt() == Tuple.NEVER
                ? Tuple.NEVER
                : tuple.expiresAt() / 1000;
        window = digest.window(second);
      }
      if (digest.buckets.length > 1 && (last == null || !table.samePartition(last, tuple))) {
        bucket = digest.scheme.bucket(table.token(tuple));
      }
      last = tuple;
      long hash = hasher.addTo(window, tuple, key);
      digest.buckets[bucket] += hash;
      return hash;
    }

    public void add(Tuple tuple) {
      add(tuple, hasher.key(tuple));
    }

    public Digest digest() {
      return digest;
    }
  }

  private long[] window(long second) {
    return windows.computeIfAbsent(scheme.window(second), start -> new long[columns.size()]);
  }

  /** Adds a digest whose scheme is this one's, or has more buckets or a later origin. */
  public Digest plus(Digest other) {
    return combined(other, 1);
  }

  public Digest minus(Digest other) {
    return combined(other, -1);
  }

  private Digest combined(Digest other, int sign) {
    Digest sum = empty(scheme);
    Stream.concat(columns.stream(), other.columns.stream()).distinct().forEach(sum.columns::add);
    sum.add(this, 1);
    sum.add(other, sign);
    return sum;
  }

  private void add(Digest other, int sign) {
    for (int i = 0; i < other.buckets.length; i++) {
      buckets[i / (other.buckets.length / buckets.length)] += sign * other.buckets[i];
    }
    int[] places = other.columns.stream().mapToInt(columns::indexOf).toArray();
    other.windows.forEach(
        (start, sums) -> {
          long[] window = window(start);
          for (int i = 0; i < sums.length; i++) {
            window[places[i]] += sign * sums[i];
          }
        });
  }

  public long total() {
    return Arrays.stream(buckets).sum();
  }

  /**
   * Whether a later digest of the whole table has the same sums in all its own columns. Windows
   * that have begun by {@code now}, in epoch milliseconds, lose rows by themselves and are left
   * out.
   */
  boolean matches(Digest later, long now) {
    Digest change = minus(later);
    int[] checked = later.columns.stream().mapToInt(change.columns::indexOf).toArray();
    return change.windows.entrySet().stream()
        .filter(window -> !hasBegun(window.getKey(), now))
        .allMatch(window -> Arrays.stream(checked).allMatch(i -> window.getValue()[i] == 0));
  }

  /** Whether a later digest has the same sums in some of this one's buckets. */
  boolean matches(Digest later, IntStream chosen) {
    long[] change = minus(later).buckets;
    return chosen.allMatch(bucket -> change[bucket] == 0);
  }

  /**
   * The expiry, in epoch milliseconds, before which a row can have gone unnoticed by {@code now}.
   */
  public long uncheckedUntil(long now) {
    return windows.entrySet().stream()
        .filter(
            window ->
                hasBegun(window.getKey(), now)
                    && Arrays.stream(window.getValue()).anyMatch(sum -> sum != 0))
        .mapToLong(window -> 1000 * (window.getKey() + scheme.length(window.getKey())))
        .max()
        .orElse(Long.MIN_VALUE);
  }

  private static boolean hasBegun(long window, long now) {
    return window <= (now + Expiry.MOST_EARLY_MILLIS) / 1000;
  }
}
