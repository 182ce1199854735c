package dev.ora2cass.pipeline;

import static java.util.Objects.requireNonNull;

import dev.failsafe.RateLimiter;
import dev.ora2cass.config.Limits;
import dev.ora2cass.history.CqlRecordStore;
import dev.ora2cass.history.Lease;
import dev.ora2cass.history.LeaseClock;
import dev.ora2cass.history.RecordStore;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Table;
import dev.ora2cass.source.Extract;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.source.Source;
import dev.ora2cass.source.SourceTable;
import dev.ora2cass.target.Cluster;
import dev.ora2cass.target.CqlTable;
import dev.ora2cass.target.TargetTable;
import dev.ora2cass.target.WritePermit;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the tasks of one lane work with: one source connection, and a share of the job's limits. */
final class Worker implements TaskContext, AutoCloseable {
  private static final long CHECK_NANOS = Duration.ofMillis(250).toNanos();
  private static final int ROWS_PER_LOOK = 64;

  private final Job job;
  private final int lane;
  private final int lanes;
  private final LongConsumer progress;
  private final @Nullable RateLimiter<Object> pace;
  private @Nullable Source source;
  private @Nullable Cluster cluster;
  private final boolean retry;
  private @Nullable WritePermit permit;
  private @Nullable String table;
  private long rows;
  private long rowsShown;
  private long calls;
  private long nextCheck = System.nanoTime() + CHECK_NANOS;
  private long rejectsOfEarlierTasks;
  private long rejectsShared;

  Worker(Job job, int lane, int lanes, boolean retry, LongConsumer progress) {
    this.retry = retry;
    this.job = job;
    this.lane = lane;
    this.lanes = lanes;
    this.progress = progress;
    long perSecond = job.limits().rowsPerSecond();
    long burst = Math.max(1, perSecond / lanes / 20);
    pace =
        perSecond == Limits.UNLIMITED
            ? null
            : RateLimiter.burstyBuilder(
                    burst, Duration.ofSeconds(burst * lanes).dividedBy(perSecond))
                .build();
  }

  /** Throws if the job has stopped, or the table that the next task works on. */
  void begin(@Nullable String nextTable) {
    table = nextTable;
    check();
  }

  @Override
  public Snapshot snapshot() {
    return job.snapshot();
  }

  @Override
  public Limits limits() {
    return job.limits();
  }

  @Override
  public Storage work() {
    return job.work();
  }

  @Override
  public boolean isRetry() {
    return retry;
  }

  @Override
  public SourceTable source(Extract extract) {
    if (source == null) {
      source = Source.lazy(requireNonNull(job.source()));
    }
    return source.table(extract);
  }

  @Override
  public TargetTable target(Table stored) {
    return new CqlTable(cluster(), stored);
  }

  @Override
  public RecordStore records() {
    return new CqlRecordStore(cluster(), job.keyspace());
  }

  @Override
  public WritePermit permit() {
    if (permit == null) {
      permit = Lease.permit(records(), requireNonNull(job.holder()));
    }
    return permit;
  }

  private Cluster cluster() {
    if (cluster == null) {
      cluster = Cluster.connect(job.target(), job.keyspace());
    }
    return cluster;
  }

  @Override
  public void pause(Duration time) {
    LeaseClock.SYSTEM.sleep(time);
  }

  @Override
  public void tick() {
    rows++;
    keepPace();
  }

  @Override
  public void keepPace() {
    if (pace != null) {
      try {
        pace.acquirePermit();
      } catch (InterruptedException e) {
        throw Failure.interrupted(e);
      }
    }
    if ((pace != null || ++calls % ROWS_PER_LOOK == 0) && System.nanoTime() - nextCheck > 0) {
      check();
    }
  }

  private void check() {
    progress.accept(rows - rowsShown);
    rowsShown = rows;
    nextCheck = System.nanoTime() + CHECK_NANOS;
    job.stopped()
        .or(() -> Optional.ofNullable(table).flatMap(job::stoppedTable))
        .ifPresent(
            reason -> {
              throw reason;
            });
  }

  @Override
  public boolean hasTooManyRejects(long ofThisTask) {
    long limit = job.limits().rejects();
    long own = rejectsOfEarlierTasks + ofThisTask;
    // Lanes tell each other through files, a hundred times on the way to the limit at most.
    if (own > limit || own - rejectsShared < Math.max(1, limit / 100)) {
      return own > limit;
    }
    rejectsShared = own;
    job.work().write("rejects-" + lane, ByteBuffer.allocate(Long.BYTES).putLong(own).array());
    return IntStream.range(0, lanes)
            .mapToObj(other -> job.work().read("rejects-" + other))
            .flatMap(Optional::stream)
            .filter(bytes -> bytes.length == Long.BYTES)
            .mapToLong(bytes -> ByteBuffer.wrap(bytes).getLong())
            .sum()
        > limit;
  }

  @Override
  public void countRejects(long ofFinishedTask) {
    rejectsOfEarlierTasks += ofFinishedTask;
  }

  @Override
  public void close() {
    if (source != null) {
      source.close();
    }
    if (cluster != null) {
      cluster.close();
    }
  }
}
