package dev.ora2cass.reconcile;

import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A partition of the source that may differ from the target, with all its {@link Fingerprint}s. */
final class Suspect {
  final Tuple key;
  final List<Fingerprint> prints = new ArrayList<>();

  private final Set<Fingerprint.Origin> origins = EnumSet.noneOf(Fingerprint.Origin.class);

  /** The sorted key hashes of the Cassandra rows that differ, or null if any may. */
  private long @Nullable [] rows;

  private boolean readsWhole = true;

  /** Takes the fingerprints of one key from a sorted cursor. */
  Suspect(TablePlan plan, Cursor<Fingerprint> sorted) {
    key = sorted.peek().sourceKey(plan);
    while (sorted.hasNext()
        && plan.layout().logical().samePartition(key, sorted.peek().sourceKey(plan))) {
      Fingerprint print = sorted.next();
      boolean repeats =
          print.origin() == Fingerprint.Origin.NAMED
              || print.origin() == Fingerprint.Origin.REJECTED;
      if (origins.add(print.origin()) || !repeats) {
        prints.add(print);
      }
    }
  }

  /** Narrows the comparison to the rows whose hashes differ, if both sides have them. */
  void narrow() {
    List<Fingerprint> sides =
        prints.stream()
            .filter(print -> print.rows().length > 0)
            .sorted(Comparator.comparing(Fingerprint::origin))
            .toList();
    if (sides.size() != 2 || sides.get(0).origin() == sides.get(1).origin()) {
      return;
    }
    Map<Long, Long> unmatched = new HashMap<>();
    long[] source = sides.get(0).rows();
    long[] target = sides.get(1).rows();
    for (int i = 0; i < source.length; i += 2) {
      unmatched.put(source[i], source[i + 1]);
    }
    readsWhole = false;
    for (int i = 0; i < target.length; i += 2) {
      // Only the whole partition gives the key of a row that the source lacks.
      readsWhole |= unmatched.putIfAbsent(target[i], 0L) == null;
      unmatched.remove(target[i], target[i + 1]);
    }
    readsWhole |= unmatched.size() > 2 + target.length / 16;
    rows = unmatched.keySet().stream().mapToLong(Long::longValue).sorted().toArray();
  }

  boolean has(Fingerprint.Origin origin) {
    return origins.contains(origin);
  }

  boolean isNamed() {
    return has(Fingerprint.Origin.NAMED);
  }

  /** False if the first reading of the source has shown that it has nothing here. */
  boolean mayBeInSource() {
    return !origins.equals(Set.of(Fingerprint.Origin.TARGET));
  }

  boolean differs() {
    return isNamed() || prints.stream().mapToLong(Fingerprint::sum).sum() != 0;
  }

  boolean covers(long rowKey) {
    return rows == null || Arrays.binarySearch(rows, rowKey) >= 0;
  }

  boolean readsWhole() {
    return readsWhole;
  }

  int keySum() {
    return prints.stream().mapToInt(Fingerprint::keySum).sum();
  }

  /** About how many hashes it holds. */
  int weight() {
    return prints.stream().mapToInt(print -> 10 + print.rows().length).sum();
  }
}
