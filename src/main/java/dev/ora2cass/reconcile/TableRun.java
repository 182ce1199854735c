package dev.ora2cass.reconcile;

import static java.util.Objects.requireNonNull;

import dev.ora2cass.history.Checkpoint;
import dev.ora2cass.history.Custody;
import dev.ora2cass.history.Digest;
import dev.ora2cass.history.FormatOne;
import dev.ora2cass.history.Resumption;
import dev.ora2cass.history.TableHistory;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Progress;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Shuffle;
import dev.ora2cass.pipeline.Storage;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.target.TargetTable;
import dev.ora2cass.target.TokenRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run's work on one table: what its phases share, and the tasks that they are made of. */
public final class TableRun {
  final TablePlan plan;
  final RunOptions options;
  final TargetTable target;
  final Findings findings = new Findings();
  final List<String> keyFiles = new ArrayList<>();

  /**
   * Whether the table was empty, so that extra rows are what an earlier attempt at a slice left.
   */
  boolean deletesLeftovers;

  private final TableHistory history;
  private final Progress progress;
  private final Snapshot snapshot;
  private final @Nullable Resumption resumed;

  /** Cassandra's clock just before the snapshot, in epoch microseconds. */
  private final long time;

  /**
   * When this process began, in milliseconds. A resumed run keeps its old time, but rows expire.
   */
  private final long began;

  private @Nullable BaselineTracker baseline;
  private boolean verifyRecorded;
  private boolean readsBack;

  TableRun(
      TablePlan plan,
      RunOptions options,
      TargetTable target,
      TableHistory history,
      Snapshot snapshot,
      long time,
      @Nullable Resumption resumed,
      Progress progress) {
    this.plan = resumed == null ? plan : plan.between(resumed.bounds());
    this.options = options;
    this.target = target;
    this.history = history;
    this.snapshot = snapshot;
    this.time = resumed == null ? time : resumed.run();
    this.began = time / 1000;
    this.resumed = resumed;
    this.readsBack = resumed != null && resumed.readsBack();
    this.progress = progress;
  }

  public TablePlan plan() {
    return plan;
  }

  public Findings findings() {
    return findings;
  }

  public TableHistory history() {
    return history;
  }

  /** Where {@code --keys} puts the partitions that it names. */
  public ChosenPartitions choose(Storage work) {
    return new ChosenPartitions(plan, new Shuffle(work, keyFiles), findings);
  }

  /** Looks at the table, after the write time is fixed, so that no earlier write goes unseen. */
  void look() {
    baseline =
        new BaselineTracker(plan, options, history, target.describe(), time, target::isEmpty);
    // A table that was loaded and is empty again may be so because the application deleted its
    // rows.
    boolean fresh =
        baseline.claim().custody() == Custody.EXCLUSIVE && baseline.claim().writeTime() == 0;
    boolean trusted = options.overwrite() || options.verifies();
    findings.wasEmpty =
        resumed != null
            ? options.writes()
            : !options.someKeys() && (fresh || (trusted && target.isEmpty()));
    if (options.verifies()) {
      findings.noteWhatIsUnread(plan, target.detailsEntries(), options.someKeys());
    }
  }

  BaselineTracker baseline() {
    return requireNonNull(baseline);
  }

  boolean hasWritten() {
    return baseline != null && baseline.hasWritten();
  }

  private Digest.Scheme scheme() {
    return resumed == null ? baseline().scheme() : resumed.scheme();
  }

  /** {@code survey} is null for an empty table. */
  List<Task> loads(@Nullable Survey survey, boolean fingerprints) {
    return reads(
        new ReadSlice.Writes(beginWriting(survey, 1), resumed != null), scheme(), fingerprints);
  }

  /** Only what is written can become a baseline, so these digests need no buckets. */
  List<Task> reads(boolean fingerprints) {
    return reads(null, new Digest.Scheme(scheme().origin(), 1), fingerprints);
  }

  private List<Task> reads(
      ReadSlice.@Nullable Writes writes, Digest.Scheme scheme, boolean fingerprints) {
    return IntStream.range(0, plan.slicing().slices().size())
        .<Task>mapToObj(
            slice ->
                new ReadSlice(
                    plan,
                    slice,
                    began,
                    scheme,
                    writes,
                    fingerprints,
                    options.mode() == RunResult.Mode.DRY_RUN))
        .toList();
  }

  List<TokenRange> ring() {
    return TokenRange.split(resumed == null ? plan.scans() : resumed.scans());
  }

  List<Task> scans(List<TokenRange> ranges, boolean fingerprints, boolean beforeWriting) {
    FormatOne old = beforeWriting ? baseline().claim().formatOne() : null;
    Set<Long> ownTimes = old == null ? null : old.writeTimes();
    return ranges.stream()
        .<Task>map(range -> new ScanRange(plan, range, scheme(), fingerprints, ownTimes))
        .toList();
  }

  Phase.Stage eachShard(String name, IntFunction<Task> task) {
    return new Phase.Stage(name, 0, IntStream.range(0, plan.shards()).mapToObj(task).toList());
  }

  /** Has tasks record their outcomes, and take those that an interrupted run recorded. */
  List<Task> checkpointed(List<Task> tasks) {
    List<Checkpoint> checkpoints =
        IntStream.range(0, tasks.size())
            .mapToObj(i -> new Checkpoint(plan.table().name(), time, i))
            .toList();
    if (resumed != null) {
      progress.say(
          "Resuming %s from the run of %s: %s of %s slices are done."
              .formatted(
                  plan.table().name(),
                  Instant.ofEpochSecond(time / 1_000_000),
                  checkpoints.stream().filter(history::has).count(),
                  tasks.size()));
    }
    return IntStream.range(0, tasks.size())
        .<Task>mapToObj(
            i -> new CheckpointedTask(tasks.get(i), checkpoints.get(i), resumed != null))
        .toList();
  }

  Resumption resumption() {
    return new Resumption(
        time,
        baseline().table().id(),
        plan.signature(),
        snapshot.id(),
        plan.slicing().bounds(),
        ring().size(),
        scheme(),
        readsBack);
  }

  /** Returns whether this is a verify that can keep checkpoints. It needs no right to write. */
  boolean beginVerify() {
    verifyRecorded = options.verifies() && history.recordVerify(resumption());
    return verifyRecorded;
  }

  /** Once all tables are done, a verify is not there to be resumed. */
  void endVerify() {
    if (verifyRecorded) {
      history.recordVerify(null);
    }
  }

  long beginWriting(@Nullable Survey survey, int times) {
    return baseline().beginWriting(survey, times, findings.wasEmpty ? resumption() : null);
  }

  /** Returns whether a load must be read back, and records that for any run that resumes it. */
  boolean beginReadingBack(boolean uncertain) {
    readsBack |= uncertain || target.hasRestarted();
    if (readsBack) {
      progress.say(
          "Some writes to "
              + plan.table().name()
              + " may be lost or outdated, so it is read back.");
      beginWriting(null, 1);
    }
    return readsBack;
  }

  Comparison comparison(Custody custody) {
    return new Comparison(
        plan.table(),
        began,
        baseline().snapshotTime(),
        baseline().lastOwnWrite(),
        baseline().lastScan(),
        custody,
        custody == Custody.UNFINISHED && !options.overwrite());
  }

  Decision.Evidence evidence(Survey survey, Outcome found) {
    boolean unchecked =
        survey.custody() == Custody.EXCLUSIVE
            && baseline().isUnchecked(found.firstAbsentExpiry(), target.now());
    findings.deletesSuspended |=
        Stream.of(findings.reading, found)
            .anyMatch(read -> read.signs().contains(Outcome.Sign.UNKNOWN_REJECTED_KEY));
    return new Decision.Evidence(
        survey.custody(),
        found.counts(),
        unchecked || found.signs().contains(Outcome.Sign.OTHER_WRITER),
        findings.deletesSuspended,
        options.someKeys() ? history.rows() : findings.reading.counts().get(Count.TARGET_ROWS),
        deletesLeftovers,
        plan.table().hasCounters(),
        options.someKeys() && plan.layout().regroups());
  }

  Phase end(Survey survey, Outcome found, @Nullable Outcome applied) {
    if (options.writes()) {
      baseline().end(survey, found, applied, findings.wasEmpty);
    }
    return new Phase.Done();
  }
}
