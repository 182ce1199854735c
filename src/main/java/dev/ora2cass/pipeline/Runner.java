package dev.ora2cass.pipeline;

import dev.ora2cass.model.Background;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Progress;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Runs stages of tasks, each as one Beam pipeline on the runner that the user chose. */
public final class Runner implements AutoCloseable {
  private static final String RUNNER = "--runner=";

  private final CompletableFuture<Engine> engine;
  private final Progress progress;

  /** Beam takes a second or more to start, so it does so while the caller plans. */
  public Runner(List<String> beamArguments, Progress progress) {
    this.progress = progress;
    RunnerKind kind =
        beamArguments.stream()
            .filter(argument -> argument.startsWith(RUNNER))
            .findFirst()
            .map(argument -> RunnerKind.named(argument.substring(RUNNER.length())))
            .or(RunnerKind::submitter)
            .orElse(RunnerKind.DIRECT);
    kind.checkPresent();
    engine = Background.start(() -> kind.engine(parse(kind, beamArguments)));
  }

  private static PipelineOptions parse(RunnerKind kind, List<String> arguments) {
    try {
      PipelineOptions options =
          PipelineOptionsFactory.fromArgs(
                  Stream.concat(
                          Stream.of(RUNNER + kind.beamName()),
                          arguments.stream().filter(argument -> !argument.startsWith(RUNNER)))
                      .toArray(String[]::new))
              .create();
      FileSystems.setDefaultPipelineOptions(options);
      // A plain read hands each split to the step after it, with no shuffle between them.
      ExperimentalOptions.addExperiment(
          options.as(ExperimentalOptions.class), "use_deprecated_read");
      return options;
    } catch (IllegalArgumentException e) {
      throw Failure.mistake(
          "Beam cannot take "
              + String.join(
                  " ", arguments.stream().map(argument -> argument.split("=", 2)[0]).toList())
              + ": "
              + e.getMessage());
    }
  }

  /** Fails if Beam's options are wrong. Call it before changing anything. */
  public void checkOptions() {
    Background.await(engine);
  }

  /** Fails if the engine is set to run two copies of a task at once, which counters cannot bear. */
  public void checkOneWriter(String counterTable) {
    Background.await(engine)
        .speculation()
        .ifPresent(
            setting -> {
              throw Failure.mistake(
                  "Cannot write the counters of "
                      + counterTable
                      + " under speculative execution: two copies of a task would both add to"
                      + " them. Set "
                      + setting
                      + "=false for this job.");
            });
  }

  /**
   * Runs tasks, and gives the outcome of each that ended, with its place in the list.
   *
   * @return why the job stopped, if it did
   */
  public Optional<Failure> run(
      Job job,
      String name,
      long expectedRows,
      List<? extends Task> tasks,
      BiConsumer<Integer, Outcome> outcomes) {
    String stage = UUID.randomUUID().toString();
    List<Lane> lanes = Lane.deal(job, stage, tasks, job.limits().sourceConnections());
    job.open();
    try (Progress.Stage unused =
        progress.start(name, expectedRows, () -> lanes.stream().mapToLong(Attempt::rows).sum())) {
      execute(job, name, lanes)
          .map(reason -> new Failure(Failure.Kind.UNREACHABLE, reason))
          .ifPresent(job::stop);
    }
    boolean complete = true;
    for (int task = 0; task < tasks.size(); task++) {
      Optional<Outcome> outcome = Lane.outcome(job, stage, task);
      complete &= outcome.isPresent();
      if (outcome.isPresent()) {
        outcomes.accept(task, outcome.get());
      }
    }
    if (!complete) {
      job.stop(
          new Failure(
              Failure.Kind.UNREACHABLE,
              "The workers' results did not reach "
                  + job.work().path()
                  + ". "
                  + Job.SHARE_THE_FOLDER));
    }
    return job.stopped();
  }

  private Optional<String> execute(Job job, String name, List<Lane> lanes) {
    if (lanes.isEmpty()) {
      return Optional.empty();
    }
    try {
      PipelineOptions options =
          Background.await(engine).options(lanes.size(), job.limits().sourceConnections());
      Pipeline pipeline = Pipeline.create(options);
      pipeline.apply(name, new RunLanes(lanes));
      PipelineResult.State state = pipeline.run().waitUntilFinish();
      return state == PipelineResult.State.DONE
          ? Optional.empty()
          : Optional.of("The Beam pipeline ended as " + state + ". See the runner's log.");
    } catch (RuntimeException e) {
      return Optional.of("The Beam pipeline failed: " + cause(e));
    }
  }

  /** Our own words if an engine has wrapped them, or else the deepest cause. */
  static String cause(Throwable e) {
    Failure failure = ExceptionUtils.throwableOfType(e, Failure.class);
    return failure != null ? failure.getMessage() : ExceptionUtils.getRootCauseMessage(e);
  }

  /** An engine that is still starting holds nothing yet, so this does not wait for it. */
  @Override
  public void close() {
    if (engine.isDone() && !engine.isCompletedExceptionally()) {
      engine.join().close();
    }
  }
}
