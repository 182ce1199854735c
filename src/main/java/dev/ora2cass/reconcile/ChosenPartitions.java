package dev.ora2cass.reconcile;

import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Shuffle;

/**
 * Takes the partitions that {@code --keys} names. They go to a file, so there can be any number.
 */
public final class ChosenPartitions implements AutoCloseable {
  private final TablePlan plan;
  private final Shuffle out;
  private final Findings findings;

  ChosenPartitions(TablePlan plan, Shuffle out, Findings findings) {
    this.findings = findings;
    this.plan = plan;
    this.out = out;
  }

  /** Takes a tuple that starts with a partition key of the logical table. */
  public void add(Tuple key) {
    add(Fingerprint.Origin.NAMED, Tuple.of(0, plan.layout().logical().partitionKeyOf(key)));
  }

  /** Takes the stored key of an index's copy, which its row may no longer lead to. */
  public void addCopy(Tuple key) {
    add(Fingerprint.Origin.TARGET, key);
  }

  /** For keys from a run that met a rejected row with no known key, which no lookup would find. */
  public void suspendDeletes() {
    findings.deletesSuspended = true;
  }

  private void add(Fingerprint.Origin origin, Tuple address) {
    long token =
        plan.layout()
            .logical()
            .token(origin == Fingerprint.Origin.NAMED ? address : plan.sourceKey(address));
    out.add(
        Fingerprints.shard(token, plan.shards()),
        Fingerprint.mark(origin, 0, token, address).toBytes());
  }

  @Override
  public void close() {
    out.close();
  }
}
