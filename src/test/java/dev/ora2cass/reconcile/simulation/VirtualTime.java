package dev.ora2cass.reconcile.simulation;

import dev.ora2cass.history.LeaseClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Time for leases, which passes only when someone sleeps. Then every live heartbeat beats. */
final class VirtualTime {
  private final List<BooleanSupplier> heartbeats = new ArrayList<>();
  private long nanos;

  /** The clock of one process, whose heartbeat stands still while it is not {@code running}. */
  LeaseClock of(BooleanSupplier running) {
    return new LeaseClock() {
      @Override
      public long nanos() {
        return nanos;
      }

      @Override
      public void sleep(Duration time) {
        nanos += time.toNanos();
        heartbeats.removeIf(heartbeat -> !heartbeat.getAsBoolean());
      }

      @Override
      public void repeat(Duration period, BooleanSupplier action) {
        heartbeats.add(() -> !running.getAsBoolean() || action.getAsBoolean());
      }
    };
  }
}
