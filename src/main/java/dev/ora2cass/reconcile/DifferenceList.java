package dev.ora2cass.reconcile;

import com.datastax.oss.driver.api.core.data.ByteUtils;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Shuffle;
import dev.ora2cass.pipeline.Storage;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Counts a task's differences, and files them by the shard of their stored partition. */
final class DifferenceList implements AutoCloseable {
  private final DiffShard task;
  private final TablePlan plan;
  private final Shuffle out;
  private final Outcome outcome;

  /** A master waits here, since it is not counted if a detail in the same case follows it. */
  private @Nullable Difference master;

  DifferenceList(DiffShard task, Storage work, Outcome outcome) {
    this.task = task;
    this.plan = task.plan();
    this.out = new Shuffle(work, outcome.files(Outcome.DIFFERENCES));
    this.outcome = outcome;
  }

  static void read(
      Storage work, List<String> files, IntPredicate shards, Consumer<Difference> out) {
    Shuffle.read(
        work, files, shards, frame -> out.accept(Difference.fromBytes(ByteUtils.getArray(frame))));
  }

  void add(Difference next) {
    if (master != null) {
      Tuple key = master.either();
      List<ByteBuffer> prefix = plan.table().rowKeyOf(key);
      boolean detail =
          next.either().relation() > key.relation()
              && next.either().prefix(prefix.size()).equals(prefix);
      write(
          detail && next.kind() == master.kind() && next.standing() == master.standing()
              ? master
              : master.counted());
    }
    master = next.isCounted() ? null : next;
    if (master == null) {
      write(next);
    }
  }

  /** Counts a partition that the target lacks, without reading it. */
  void addMissing(Fingerprint source) {
    outcome.counts().add(Count.MISSING, source.leaves());
    outcome.counts().add(Count.REMAINING, source.leaves());
    outcome.addAbsent(source.firstExpiry());
  }

  private void write(Difference difference) {
    if (difference.isCounted()) {
      outcome.counts().add(difference.kind(), 1);
      outcome
          .counts()
          .add(Count.CONFLICTS, difference.standing() == Difference.Standing.CONFLICT ? 1 : 0);
      outcome
          .counts()
          .add(Count.REMAINING, difference.standing() == Difference.Standing.SETTLED ? 0 : 1);
    }
    if (task.comparison().restsOnBaseline(difference)) {
      outcome.addAbsent(
          difference.target() == null
              ? difference.either().expiresAt()
              : difference.target().expiresAt());
    }
    long token = plan.table().token(difference.either());
    outcome.buckets().set(task.scheme().bucket(token));
    if (!task.streams() || difference.kind() != Count.MISSING) {
      out.add(Fingerprints.shard(token, plan.shards()), difference.toBytes());
    }
  }

  @Override
  public void close() {
    if (master != null) {
      write(master.counted());
    }
    out.close();
  }
}
