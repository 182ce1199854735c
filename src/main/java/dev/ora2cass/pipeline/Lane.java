package dev.ora2cass.pipeline;

import dev.ora2cass.model.Failure;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Tasks that are done one after another, on one source connection. Lanes are what Beam spreads, so
 * their number bounds the job's connections whatever the cluster's parallelism.
 *
 * @param stage names the Beam pipeline that it belongs to
 * @param tasks by their number in the stage
 */
record Lane(Job job, String stage, int number, int lanes, SortedMap<Integer, Task> tasks)
    implements Serializable {
  /** Deals tasks out in turn. */
  static List<Lane> deal(Job job, String stage, List<? extends Task> tasks, int most) {
    int count = Math.min(most, tasks.size());
    List<Lane> lanes =
        IntStream.range(0, count)
            .mapToObj(lane -> new Lane(job, stage, lane, count, new TreeMap<>()))
            .toList();
    for (int i = 0; i < tasks.size(); i++) {
      lanes.get(i % count).tasks.put(i, tasks.get(i));
    }
    return lanes;
  }

  static Optional<Outcome> outcome(Job job, String stage, int task) {
    return job.work().read(outcomeFile(stage, task)).map(SerializationUtils::deserialize);
  }

  private static String outcomeFile(String stage, int task) {
    return stage + "-" + task;
  }

  /** The name of a file of this lane's in the work folder. */
  String file(String role) {
    return stage + "-lane-" + number + "." + role;
  }

  /**
   * A task that fails has done its own retrying, so it stops its table or the whole job. What is
   * thrown from here is the worker's trouble, and the engine gives the lane to another.
   */
  void run(LongConsumer progress) {
    job.checkShared();
    Attempt attempt = new Attempt(this);
    try (Worker worker =
        new Worker(
            job, number, lanes, attempt.followsAnother(), progress.andThen(attempt::advance))) {
      tasks.forEach(
          (task, work) -> {
            if (!job.work().has(outcomeFile(stage, task))) {
              byte[] outcome = SerializationUtils.serialize(run(work, worker, attempt));
              attempt.checkOwner();
              job.work().write(outcomeFile(stage, task), outcome);
            }
          });
      worker.begin(null);
      attempt.tell();
    } catch (RuntimeException | Error e) {
      if (isShutdown(e)) {
        throw e;
      }
      attempt.checkOwner();
      job.stop(explain(e));
      if (!(e instanceof Failure || e instanceof UncheckedIOException)) {
        throw e;
      }
    }
  }

  private Outcome run(Task task, Worker worker, Attempt attempt) {
    if (!(task instanceof Task.OnTable own)) {
      worker.begin(null);
      return task.run(worker);
    }
    Outcome outcome;
    try {
      worker.begin(own.table());
      outcome = task.run(worker);
    } catch (RuntimeException e) {
      if (isShutdown(e) || explain(e).kind().stopsAllTables()) {
        throw e;
      }
      attempt.checkOwner();
      outcome = new Outcome().fail(explain(e));
    }
    outcome.failure().ifPresent(failure -> job.stopTable(own.table(), failure));
    return outcome;
  }

  /** An engine interrupts the tasks of a worker that is shutting down. */
  private static boolean isShutdown(Throwable e) {
    return Thread.currentThread().isInterrupted()
        || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0;
  }

  private Failure explain(Throwable e) {
    if (e instanceof Failure failure) {
      return failure;
    }
    return e instanceof UncheckedIOException
        ? new Failure(
            Failure.Kind.UNREACHABLE,
            "Cannot use a temporary file: "
                + e.getCause()
                + "\nCheck the free space in "
                + job.work().path()
                + " and the temporary folder.")
        : Failure.stopped("A worker failed: " + e);
  }
}
