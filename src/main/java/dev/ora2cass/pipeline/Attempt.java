package dev.ora2cass.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ora2cass.history.LeaseClock;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;

/**
 * One worker's go at a lane. An engine that has lost touch with a worker gives the lane to another,
 * though the first may live on. So the latest attempt puts its name in a file, and any earlier one
 * ends on seeing that: a lane keeps to one source connection, and a counter to one writer.
 */
final class Attempt {
  private static final Duration PULSE = Duration.ofSeconds(1);

  /** Time for an earlier attempt to notice, and for its last writes to land. */
  private static final Duration HANDOVER = PULSE.multipliedBy(3);

  /** The lane is no longer this attempt's. That is no reason for the job to stop. */
  static final class Superseded extends RuntimeException {
    private static final long serialVersionUID = 1;

    Superseded() {
      super("Another worker has taken over this lane, or its launcher has ended.");
    }
  }

  private final Lane lane;
  private final byte[] name =
      ("process " + ProcessHandle.current().pid() + " attempt " + UUID.randomUUID())
          .getBytes(UTF_8);
  private final boolean again;
  private long rows;
  private long nextPulse;

  Attempt(Lane lane) {
    this.lane = lane;
    again = work().has(lane.file("owner"));
    work().write(lane.file("owner"), name);
    if (again) {
      rows = rows(lane);
      LeaseClock.SYSTEM.sleep(HANDOVER);
    }
    nextPulse = System.nanoTime() + PULSE.toNanos();
  }

  boolean followsAnother() {
    return again;
  }

  /** How far a lane is. Engines give their metrics to the launcher only once a task has ended. */
  static long rows(Lane lane) {
    return lane.job()
        .work()
        .read(lane.file("rows"))
        .map(bytes -> ByteBuffer.wrap(bytes).getLong())
        .orElse(0L);
  }

  /** Counts rows and, now and then, tells the launcher. */
  void advance(long moreRows) {
    rows += moreRows;
    if (System.nanoTime() - nextPulse > 0) {
      tell();
    }
  }

  void tell() {
    checkOwner();
    work().write(lane.file("rows"), ByteBuffer.allocate(Long.BYTES).putLong(rows).array());
    nextPulse = System.nanoTime() + PULSE.toNanos();
  }

  void checkOwner() {
    Optional<byte[]> owner = work().read(lane.file("owner"));
    if (owner.isEmpty() || !Arrays.equals(owner.get(), name)) {
      throw new Superseded();
    }
  }

  private Folder work() {
    return lane.job().work();
  }
}
