package dev.ora2cass.target;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.servererrors.ProtocolError;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.type.codec.CodecNotFoundException;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.ora2cass.model.Failure;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Waits out time-outs, overload and restarts. The driver itself retries hardly any of them. */
final class Retries {
  /** Long enough for a node to restart. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final FailsafeExecutor<Object> BACK_OFF =
      Failsafe.with(
          RetryPolicy.builder()
              .handleIf(Retries::isTransient)
              .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(5))
              .withJitter(0.25)
              .withMaxAttempts(-1)
              .withMaxDuration(PATIENCE)
              .build());

  private static final int TOO_MANY_TOMBSTONES = 1;

  private Retries() {}

  static boolean isTransient(Throwable error) {
    Throwable cause = unwrap(error);
    return cause instanceof DriverException
        && !(cause instanceof QueryValidationException)
        && !metTombstones(cause)
        && !(cause instanceof ProtocolError)
        && !(cause instanceof CodecNotFoundException);
  }

  /** Protocol v4 gives no reason for a read that a replica gave up, but this is the usual one. */
  static boolean metTombstones(Throwable error) {
    return unwrap(error) instanceof ReadFailureException read
        && (read.getReasonMap().isEmpty()
            || read.getReasonMap().containsValue(TOO_MANY_TOMBSTONES));
  }

  static <T> T call(String action, Supplier<T> request) {
    try {
      return BACK_OFF.get(request::get);
    } catch (DriverException e) {
      throw failure(action, e);
    }
  }

  /**
   * Sends a request that is safe to repeat. The first try, which nearly always does, costs no more.
   */
  static <T> CompletionStage<T> async(Supplier<CompletionStage<T>> request) {
    return request
        .get()
        .exceptionallyCompose(
            error ->
                isTransient(error)
                    ? BACK_OFF.getStageAsync(request::get)
                    : CompletableFuture.failedStage(error));
  }

  static Failure failure(String action, Throwable error) {
    Throwable cause = unwrap(error);
    if (cause instanceof Failure failure) {
      return failure;
    }
    String message = "Cannot " + action + ": " + describe(error);
    if (metTombstones(cause)) {
      return new Failure(
          Failure.Kind.TOMBSTONES,
          message
              + "\n"
              + "Cassandra gives a read up when it meets more tombstones, from deleted or expired"
              + " data, than its tombstone_failure_threshold. The node's log names the partition."
              + " Compact the table once gc_grace_seconds have passed, or raise the threshold.",
          error);
    }
    if (cause instanceof UnauthorizedException) {
      return new Failure(
          Failure.Kind.DENIED, message + "\nRun 'check' for the GRANTs to ask for.", error);
    }
    return new Failure(
        cause instanceof AllNodesFailedException ? Failure.Kind.UNREACHABLE : Failure.Kind.STOPPED,
        message,
        error);
  }

  static String describe(Throwable error) {
    Throwable cause = cause(error);
    return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }

  static Throwable cause(Throwable error) {
    Throwable cause = unwrap(error);
    if (cause instanceof AllNodesFailedException all && !all.getAllErrors().isEmpty()) {
      cause = all.getAllErrors().values().iterator().next().get(0);
      // A failed connection keeps its real cause here.
      while (!(cause instanceof AuthenticationException)
          && (cause.getSuppressed().length > 0 || cause.getCause() != null)) {
        cause =
            cause.getSuppressed().length > 0
                ? cause.getSuppressed()[0]
                : requireNonNull(cause.getCause());
      }
    }
    return cause;
  }

  private static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? error.getCause()
        : error;
  }
}
