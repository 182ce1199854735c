package dev.ora2cass.pipeline;

import dev.ora2cass.config.Limits;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.target.WritePermit;
import java.time.Duration;

/** What a {@link Task} works with. */
public interface TaskContext extends Databases {
  Snapshot snapshot();

  Limits limits();

  Storage work();

  /** Only a job that holds a lease has one. */
  WritePermit permit();

  /** Whether another worker may already have begun this task. */
  boolean isRetry();

  /** Called for each row: keeps to the pace, shows progress, and throws if the work has stopped. */
  void tick();

  /** Like {@link #tick}, for a row that is not to be shown as progress. */
  void keepPace();

  void pause(Duration time);

  /** Whether the whole job is past its limit, given the rejects of the task at hand. */
  boolean hasTooManyRejects(long ofThisTask);

  void countRejects(long ofFinishedTask);
}
