package dev.ora2cass.reconcile;

import dev.ora2cass.history.Custody;
import dev.ora2cass.history.Digest;
import dev.ora2cass.model.Count;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.target.TokenRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The steps that a table goes through. docs/guarantees.md has the diagram. Only {@link Load} and
 * {@link Apply} write to the table, and only an empty table is loaded before {@link Decide}.
 */
sealed interface Phase {
  /** Tasks that run together, and the outcome that theirs are added to. */
  record Stage(String name, long expectedRows, List<? extends Task> tasks, Outcome outcome) {
    Stage(String name, long expectedRows, List<? extends Task> tasks) {
      this(name, expectedRows, tasks, new Outcome());
    }
  }

  default Stage begin(TableRun run) {
    return new Stage("", 0, List.of());
  }

  Phase next(TableRun run, Outcome outcome);

  /**
   * Chooses the way. A query that makes values up must first show that its keys are not among them.
   */
  record Plan() implements Phase {
    @Override
    public Stage begin(TableRun run) {
      return new Stage(
          "Checking keys",
          0,
          run.plan.extract().makesUpValues() ? List.of(new StableKeys(run.plan)) : List.of());
    }

    @Override
    public Phase next(TableRun run, Outcome outcome) {
      run.look();
      if (run.options.someKeys()) {
        return new Diff(Survey.of(run.baseline().claim().custody(), run.keyFiles));
      }
      return run.findings.wasEmpty && run.options.writes()
          ? new Load(null)
          : new Scan(null, null, true);
    }
  }

  /**
   * Streams all the source's rows into a table that is empty or, as a {@code survey} found, lacks
   * many.
   */
  record Load(@Nullable Survey survey) implements Phase {
    @Override
    public Stage begin(TableRun run) {
      List<Task> tasks = run.loads(survey, comparesAfter(run));
      Stage stage =
          new Stage(
              "Loading",
              run.plan.slicing().rows(),
              comparesAfter(run) ? tasks : run.checkpointed(tasks));
      run.findings.reading = survey == null ? stage.outcome() : run.findings.reading;
      return stage;
    }

    /** An increment can arrive late, and a table that had rows needs a scan for its baseline. */
    private boolean comparesAfter(TableRun run) {
      return survey != null || run.plan.table().hasCounters();
    }

    @Override
    public Phase next(TableRun run, Outcome outcome) {
      if (survey == null) {
        run.findings.allMissing();
      }
      boolean uncertain = outcome.signs().contains(Outcome.Sign.UNCERTAIN_WRITES);
      // A delete at the run's own time spares other writers' rows, but counters have no time.
      run.deletesLeftovers = survey == null && (uncertain || !run.plan.table().hasCounters());
      Custody custody =
          survey == null ? Custody.WRITING : survey.custodyAfterWriting(run.plan.table());
      if (comparesAfter(run)) {
        return new Scan(custody, outcome, false);
      }
      if (run.beginReadingBack(uncertain)) {
        return new Scan(custody, null, false);
      }
      run.findings.end(0, 0, 0);
      run.baseline().endLoad(outcome, run.resumption());
      return new Done();
    }
  }

  /**
   * Digests both sides, and leaves each partition's fingerprint in a file.
   *
   * @param afterWriting the table's custody if this reads the run's own writes back, or else null
   * @param source an earlier reading of the source that serves again
   */
  record Scan(@Nullable Custody afterWriting, @Nullable Outcome source, boolean checkpoints)
      implements Phase {
    @Override
    public Stage begin(TableRun run) {
      boolean compares = afterWriting != null || !run.findings.wasEmpty;
      List<Task> tasks = new ArrayList<>(source == null ? run.reads(compares) : List.of());
      if (compares) {
        tasks.addAll(run.scans(run.ring(), true, afterWriting == null));
      }
      Stage stage =
          new Stage(
              afterWriting != null ? "Reading back" : compares ? "Comparing" : "Reading",
              (source == null ? run.plan.slicing().rows() : 0)
                  + (compares ? run.plan.storedRows() : 0),
              checkpoints && compares && run.beginVerify() ? run.checkpointed(tasks) : tasks);
      run.findings.reading = afterWriting == null ? stage.outcome() : run.findings.reading;
      return stage;
    }

    @Override
    public Phase next(TableRun run, Outcome outcome) {
      if (afterWriting == null && run.findings.wasEmpty) {
        run.findings.allMissing();
        run.findings.end(run.options.verifies() ? outcome.rows() : 0, 0, 0);
        return new Done();
      }
      Outcome read = source == null ? outcome : source;
      Digest found = outcome.digest(Outcome.Side.TARGET);
      boolean equal = read.digest(Outcome.Side.SOURCE).total() == found.total();
      if (!equal && outcome.signs().contains(Outcome.Sign.RESTORED)) {
        return new Scan(null, null, false);
      }
      Survey survey =
          Survey.of(
              afterWriting == null
                  ? run.baseline().confirm(outcome, null, run.target.now())
                  : afterWriting,
              read,
              outcome,
              afterWriting != null,
              run.plan.many());
      return equal ? new Decide(survey, new Outcome()) : new Diff(survey);
    }
  }

  /** Reads the partitions whose fingerprints differ, or that were named, and lists what differs. */
  record Diff(Survey survey) implements Phase {
    @Override
    public Stage begin(TableRun run) {
      Stage stage =
          run.eachShard(
              "Listing differences",
              shard ->
                  new DiffShard(
                      run.plan,
                      shard,
                      survey.files(),
                      run.comparison(survey.custody()),
                      run.baseline().scheme(survey),
                      run.options.someKeys(),
                      survey.streams(),
                      survey.custody() == Custody.EXCLUSIVE && survey.whole() != null));
      run.findings.reading = run.options.someKeys() ? stage.outcome() : run.findings.reading;
      return stage;
    }

    @Override
    public Phase next(TableRun run, Outcome found) {
      if (!run.options.someKeys()) {
        return new Decide(survey, found);
      }

      boolean audits =
          !run.options.overwrite()
              && !run.options.verifies()
              && !survey.custody().isShared()
              && !found.buckets().isEmpty();
      return audits ? new Audit(survey, found) : new Decide(survey, found);
    }
  }

  /**
   * Under {@code --keys}, holds the part of the table that would be written to against its
   * baseline.
   */
  record Audit(Survey survey, Outcome found) implements Phase {
    @Override
    public Stage begin(TableRun run) {
      BitSet buckets = run.baseline().bucketsToAudit(found.buckets());
      List<TokenRange> ranges =
          buckets == null
              ? run.ring()
              : buckets.stream().mapToObj(run.baseline().scheme(survey)::range).toList();
      return new Stage("Checking for other writers", 0, run.scans(ranges, false, true));
    }

    @Override
    public Phase next(TableRun run, Outcome scanned) {
      BitSet buckets = run.baseline().bucketsToAudit(found.buckets());
      Custody custody = run.baseline().confirm(scanned, buckets, run.target.now());
      if (buckets != null) {
        return new Decide(survey.audited(custody, null, buckets), found);
      }
      // A table that has a baseline keeps it, since this scan leaves out rows that are about to
      // expire.
      Digest whole = custody == Custody.FORMAT_ONE ? scanned.digest(Outcome.Side.TARGET) : null;
      BitSet all = new BitSet();
      all.set(0, run.baseline().scheme(survey).buckets());
      return new Decide(survey.audited(custody, whole, all), found);
    }
  }

  /** Asks {@link Decision} what may be written. A dry run ends here. */
  record Decide(Survey survey, Outcome found) implements Phase {
    @Override
    public Phase next(TableRun run, Outcome unused) {
      Decision decision = Decision.of(run.evidence(survey, found), run.options);
      Survey decided = survey.in(decision.custody());
      run.findings.decided(decided, found, decision);
      if (decision.mended() == 0 || !run.options.writes()) {
        run.findings.end(found.counts().get(Count.REMAINING) - decision.mended(), 0, 0);
        return run.end(decided, found, null);
      }
      return new Apply(decided, found, decision, null, 1);
    }
  }

  /**
   * Deletes, and a microsecond later writes.
   *
   * @param applied what the first of several {@code attempts} came to, or null before it
   */
  record Apply(
      Survey survey, Outcome found, Decision decision, @Nullable Outcome applied, int attempts)
      implements Phase {
    @Override
    public Stage begin(TableRun run) {
      long time = run.beginWriting(survey, 2);
      return run.eachShard(
          "Writing",
          shard ->
              new ApplyShard(
                  run.plan,
                  shard,
                  found.files(Outcome.DIFFERENCES),
                  decision,
                  time,
                  run.baseline().scheme(survey),
                  run.baseline().table().hasOtherStatics()));
    }

    @Override
    public Phase next(TableRun run, Outcome outcome) {
      if (survey.streams() && decision.writes() > 0) {
        return new Load(survey);
      }
      return survey.prefersScan(decision, run.plan.few())
          ? new Scan(survey.custodyAfterWriting(run.plan.table()), survey.source(), false)
          : new ReadBack(
              new Apply(survey, found, decision, applied == null ? outcome : applied, attempts));
    }
  }

  /** Reads by key what was applied. Counters that are still off are corrected, a few times. */
  record ReadBack(Apply apply) implements Phase {
    private static final int COUNTER_ATTEMPTS = 4;

    @Override
    public Stage begin(TableRun run) {
      return run.eachShard(
          "Reading back",
          shard ->
              new ReadBackShard(
                  run.plan,
                  shard,
                  apply.found.files(Outcome.DIFFERENCES),
                  apply.decision,
                  run.comparison(Custody.WRITING)));
    }

    @Override
    public Phase next(TableRun run, Outcome left) {
      long unwritten = left.counts().get(Count.MISSING) + left.counts().get(Count.CHANGED);
      long undeleted = left.counts().get(Count.EXTRA);
      if (unwritten + undeleted > 0
          && run.plan.table().hasCounters()
          && apply.attempts < COUNTER_ATTEMPTS) {
        return new Apply(
            apply.survey, apply.found, apply.decision, apply.applied, apply.attempts + 1);
      }
      run.findings.readBack(apply.survey, left);
      run.findings.end(
          apply.found.counts().get(Count.REMAINING)
              - apply.decision.mended()
              + left.counts().get(Count.REMAINING),
          unwritten,
          undeleted);
      return run.end(apply.survey, apply.found, apply.applied);
    }
  }

  /** The run has finished with the table, or has failed on it. */
  record Done() implements Phase {
    @Override
    public Phase next(TableRun run, Outcome outcome) {
      return this;
    }
  }
}
