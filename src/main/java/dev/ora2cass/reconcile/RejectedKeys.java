package dev.ora2cass.reconcile;

import dev.ora2cass.layout.Join;
import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * The keys of the rejected rows in some partitions. What the target holds under them is not extra.
 */
final class RejectedKeys {
  private static final int MOST = 200_000;

  private final Layout layout;
  private final Join join;
  private final Set<UUID> keys = new HashSet<>();

  RejectedKeys(Layout layout) {
    this.layout = layout;
    this.join = new Join(layout.logical());
  }

  /** Takes a row of the {@link Join}. */
  void add(Tuple row) {
    if (!isIncomplete()) {
      join.tuplesOf(row).orElse(List.of()).forEach(tuple -> keys.add(hash(tuple)));
    }
  }

  boolean isIncomplete() {
    return keys.size() > MOST;
  }

  boolean covers(Tuple stored) {
    return !keys.isEmpty() && keys.contains(hash(layout.gather(stored)));
  }

  private UUID hash(Tuple logical) {
    Tuple key = layout.identity(logical);
    List<Column> columns = layout.logical().relationOf(logical).columns();
    List<ByteBuffer> plain =
        IntStream.range(0, key.size())
            .mapToObj(i -> columns.get(i).type().asPartitionKey(key.key(i)))
            .toList();
    return UUID.nameUUIDFromBytes(Tuple.of(key.relation(), plain).toBytes());
  }
}
