package dev.ora2cass.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.ora2cass.history.Lease;
import dev.ora2cass.history.RecordStore;
import dev.ora2cass.history.Resumption;
import dev.ora2cass.history.TableHistory;
import dev.ora2cass.model.Background;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Progress;
import dev.ora2cass.model.Table;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.source.Snapshots;
import dev.ora2cass.target.TargetTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Takes a run's tables through their {@link Phase}s. The tasks of all tables share each stage. */
public final class Reconciler {
  /** Applications whose clocks count milliseconds never write at such a time. */
  private static final long MICROS_BEFORE_CLOCK = 500;

  /**
   * Runs tasks, and gives each outcome with its task's place. Returns why all stopped, if they did.
   */
  public interface Executor {
    Optional<Failure> run(
        String name, long expectedRows, List<Task> tasks, BiConsumer<Integer, Outcome> outcomes);
  }

  /** A table, where it stands, and the tasks that it waits for. */
  private static final class Position {
    final TableRun run;
    Phase phase = new Phase.Plan();
    Phase.@Nullable Stage stage;

    Position(TableRun run) {
      this.run = run;
    }
  }

  private final RunOptions options;
  private final Progress progress;
  private final Snapshot snapshot;
  private final List<TableRun> tables = new ArrayList<>();

  /** Reads the tables' records, and fixes the write time and the snapshot. It changes nothing. */
  public Reconciler(
      List<TablePlan> plans,
      RunOptions options,
      Function<Table, TargetTable> targets,
      RecordStore records,
      Snapshots source,
      Progress progress) {
    this.options = options;
    this.progress = progress;
    List<Resumable> read =
        plans.stream()
            .map(
                plan ->
                    new Resumable(
                        plan,
                        targets.apply(plan.table()),
                        new TableHistory(records, plan.table().name())))
            .toList();
    if (!options.verifies()) {
      read.forEach(Reconciler::refuseIfSealed);
    }
    long now = read.get(0).target().now() * 1000 - MICROS_BEFORE_CLOCK;
    Map<Resumable, Resumption> resumed =
        options.resume() ? Resumable.choose(read, options, source, now, progress) : Map.of();
    snapshot =
        resumed.values().stream()
            .findAny()
            .map(old -> new Snapshot(old.snapshot()))
            .orElseGet(source::snapshot);
    read.forEach(
        table ->
            tables.add(
                new TableRun(
                    table.plan(),
                    options,
                    table.target(),
                    table.history(),
                    snapshot,
                    Math.max(now, table.history().lastWrite() + 1),
                    resumed.get(table),
                    progress)));
  }

  private static void refuseIfSealed(Resumable table) {
    table
        .history()
        .sealedAt()
        .ifPresent(
            since -> {
              throw Failure.mistake(
                  ("Cannot migrate %s: it was sealed at %s, when the application took it over."
                       + " Choose other tables with --table or, if the source is the record again,"
                       + " run 'cutover --undo'.")
                      .formatted(table.plan().table().cqlName(), since));
            });
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public List<TableRun> tables() {
    return tables;
  }

  /** Takes every table's lease. A run that writes must, before {@link #run}. */
  public void acquire(Lease lease) {
    Background.forEach(tables, table -> table.history().acquire(lease, progress));
  }

  /** Afterwards, each table's findings have its counts, or its failure. */
  public void run(Executor executor) {
    List<Position> active = tables.stream().map(Position::new).toList();
    while (!active.isEmpty()) {
      Background.forEach(active, Reconciler::advance);
      active = active.stream().filter(table -> !(table.phase instanceof Phase.Done)).toList();
      Optional<Failure> stopped =
          tables.stream()
              .flatMap(table -> table.findings.failure().stream())
              .filter(failure -> failure.kind().stopsAllTables())
              .findFirst();
      if (stopped.isEmpty() && !active.isEmpty()) {
        stopped = runStage(executor, active);
      }
      for (Position table : active) {
        Outcome outcome = requireNonNull(table.stage).outcome();
        stopped
            .or(outcome::failure)
            .or(() -> pastRejectLimit(table.run))
            .ifPresent(failure -> fail(table, outcome.failure().orElse(failure)));
      }
    }
    if (tables.stream().allMatch(table -> table.findings.failure == null)) {
      Background.forEach(tables, TableRun::endVerify);
    }
  }

  /** Moves a table on until it has tasks to run, or is done. */
  private static void advance(Position table) {
    try {
      do {
        if (table.stage != null) {
          table.phase = table.phase.next(table.run, table.stage.outcome());
        }
        table.stage = table.phase.begin(table.run);
      } while (table.stage.tasks().isEmpty() && !(table.phase instanceof Phase.Done));
    } catch (Failure e) {
      fail(table, e);
    }
  }

  private static void fail(Position table, Failure failure) {
    // A mistake's exit code says that nothing was written.
    boolean late = failure.kind() == Failure.Kind.MISTAKE && table.run.hasWritten();
    table.run.findings.failure = late ? Failure.stopped(failure.getMessage()) : failure;
    table.phase = new Phase.Done();
  }

  private static Optional<Failure> runStage(Executor executor, List<Position> active) {
    List<Phase.Stage> stages = active.stream().map(table -> requireNonNull(table.stage)).toList();
    List<Task> tasks = new ArrayList<>();
    List<Outcome> owners = new ArrayList<>();
    for (int i = 0; i < stages.size(); i++) {
      for (Task task : stages.get(i).tasks()) {
        tasks.add(new Task.OnTable(active.get(i).run.plan.table().name(), task));
        owners.add(stages.get(i).outcome());
      }
    }
    return executor.run(
        stages.stream().map(Phase.Stage::name).distinct().collect(joining(", ")),
        stages.stream().mapToLong(Phase.Stage::expectedRows).sum(),
        tasks,
        (task, outcome) -> owners.get(task).add(outcome));
  }

  /** The limit holds for all tables together, and stops those that have rejects. */
  private Optional<Failure> pastRejectLimit(TableRun table) {
    ToLongFunction<TableRun> rejects = each -> each.findings.reading.counts().get(Count.REJECTED);
    return options.writes()
            && rejects.applyAsLong(table) > 0
            && tables.stream().mapToLong(rejects).sum() > options.limits().rejects()
        ? Optional.of(ReadSlice.tooManyRejects(options.limits()))
        : Optional.empty();
  }
}
