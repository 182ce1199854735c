package dev.ora2cass.history;

import dev.ora2cass.model.Background;
import dev.ora2cass.model.Failure;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The passing of time, as a {@link Lease} needs it. No two machines' clocks are compared. */
public interface LeaseClock {
  LeaseClock SYSTEM =
      new LeaseClock() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public void sleep(Duration time) {
          try {
            Thread.sleep(time.toMillis());
          } catch (InterruptedException e) {
            throw Failure.interrupted(e);
          }
        }

        @Override
        @SuppressWarnings(
            "FutureReturnValueIgnored") // A heartbeat's failure is its lease's to tell.
        public void repeat(Duration period, BooleanSupplier action) {
          Background.start(
              () -> {
                do {
                  sleep(period);
                } while (action.getAsBoolean());
                return true;
              });
        }
      };

  long nanos();

  void sleep(Duration time);

  /** Does something in the background after each period, for as long as it returns true. */
  void repeat(Duration period, BooleanSupplier action);
}
