package dev.ora2cass.run;

import dev.ora2cass.advice.Advice;
import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.history.Lease;
import dev.ora2cass.history.LeaseClock;
import dev.ora2cass.model.Exit;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Progress;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.pipeline.Folder;
import dev.ora2cass.pipeline.Job;
import dev.ora2cass.pipeline.Leftovers;
import dev.ora2cass.pipeline.Runner;
import dev.ora2cass.reconcile.Reconciler;
import dev.ora2cass.reconcile.RunOptions;
import dev.ora2cass.reconcile.TablePlan;
import dev.ora2cass.reconcile.TableRun;
import dev.ora2cass.report.Reports;
import dev.ora2cass.report.Summary;
import dev.ora2cass.source.Probe;
import dev.ora2cass.source.Source;
import dev.ora2cass.target.CqlTable;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One {@code migrate}, dry run, {@code verify} or {@code cutover}, from its plans to its reports.
 */
public final class Run {
  private final Request request;
  private final Runner runner;
  private final Progress progress;
  private final Instant started = Instant.now();
  private volatile @Nullable Job job;

  public Run(Request request, Runner runner, Progress progress) {
    this.request = request;
    this.runner = runner;
    this.progress = progress;
  }

  /** Runs, writes the reports, and prints their summary. */
  public Exit execute(PrintWriter out) {
    PipelineFile pipeline = request.pipeline();
    List<Mapping> mappings = pipeline.mappings(request.tables());
    Folder work = Job.workFolder(request.reports());
    try (Connections connections = Connections.open(pipeline)) {
      List<Mapping> unsealed =
          request.seals() ? Cutover.unsealed(mappings, connections, out) : mappings;
      return unsealed.isEmpty()
          ? Exit.DONE
          : execute(new Preparation(request, connections, unsealed), connections, work, out);
    } finally {
      job = null;
      Leftovers.release(work);
    }
  }

  /** Nothing is changed until every check has passed. */
  private Exit execute(
      Preparation prepared, Connections connections, Folder work, PrintWriter out) {
    PipelineFile pipeline = request.pipeline();
    RunOptions options = request.options();
    Source source = connections.source();
    Reconciler reconciler =
        new Reconciler(
            prepared.plans(),
            options,
            table -> new CqlTable(connections.cluster(), table),
            connections.records(),
            source,
            progress);
    runner.checkOptions();
    prepared.plans().stream()
        .map(TablePlan::table)
        .filter(table -> options.writes() && table.hasCounters())
        .forEach(table -> runner.checkOneWriter(table.name()));
    work.checkWritable();
    Reports.clear(request.reports());
    Leftovers.claim(work);
    if (request.keys() != null) {
      for (TableRun table : reconciler.tables()) {
        ChosenKeys.read(
            request.keys(),
            prepared.planned(table.plan()),
            source,
            reconciler.snapshot(),
            table.choose(work),
            progress);
      }
    }
    source.rest();
    boolean leases = options.writes() || request.seals();
    if (leases) {
      connections.catalog().create(prepared.cql());
    }
    Lease.Holder holder =
        leases ? Lease.Holder.ofThisProcess(request.seals() ? "cutover" : "migrate") : null;
    Job running =
        new Job(
            pipeline.source(),
            reconciler.snapshot(),
            pipeline.target(),
            connections.catalog().keyspace(),
            options.limits(),
            holder,
            work);
    try (Lease lease =
        holder == null ? null : Lease.open(connections.records(), LeaseClock.SYSTEM, holder)) {
      if (lease != null) {
        reconciler.acquire(lease);
      }
      job = running;
      reconciler.run(
          (name, rows, tasks, outcomes) -> runner.run(running, name, rows, tasks, outcomes));
      List<TableResult> tables =
          reconciler.tables().stream()
              .map(table -> result(table, prepared, connections, running))
              .toList();
      RunResult result =
          new RunResult(
              request.mode(),
              options.someKeys(),
              source.settings().address(),
              pipeline.target().address(),
              source.describe(reconciler.snapshot()),
              started,
              Duration.between(started, Instant.now()),
              tables);
      Reports.write(result, request.reports());
      Summary.print(result, request.reports(), out);
      if (request.seals()) {
        Cutover.sealIfClean(reconciler.tables(), result, out);
      }
      return result.exit();
    }
  }

  /** Asks the run to stop and report. Returns whether it had got so far that it will. */
  public boolean interrupt() {
    Job running = job;
    if (running != null) {
      running.stop(Failure.interrupted());
    }
    return running != null;
  }

  /** A table's findings, with a dry run's advice or a verify's query checks. */
  private TableResult result(
      TableRun table, Preparation prepared, Connections connections, Job running) {
    TablePlan plan = table.plan();
    TableResult result =
        table.findings().result(plan, request.options(), prepared.cql(plan), running.work());
    if (result.failure() != null
        || request.keys() != null
        || (request.mode() == RunResult.Mode.DRY_RUN && running.stopped().isPresent())) {
      return result;
    }
    if (request.mode() == RunResult.Mode.DRY_RUN) {
      result
          .advice()
          .addAll(
              Advice.on(
                  result,
                  plan.layout(),
                  plan.extract(),
                  new Probe(connections.source(), running.snapshot())));
    } else if (request.mode() == RunResult.Mode.VERIFY && !result.wasEmpty()) {
      result
          .answers()
          .addAll(
              QueryCheck.all(prepared.planned(plan), connections, running.snapshot(), progress));
    }
    return result;
  }
}
