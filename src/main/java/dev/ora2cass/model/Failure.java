package dev.ora2cass.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that ends a command, or its work on one table. Its message is all the user sees: the
 * cause and the way out. Code goes by its {@link Kind}.
 */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What went wrong, which decides the exit code, how much stops, and the advice. */
  public enum Kind {
    /** The arguments, a file, a query or an existing table are wrong. */
    MISTAKE,
    /** A request failed, and may not the next time. */
    STOPPED,
    /** Cassandra refused a request for want of a permission. */
    DENIED,
    /** More rows were rejected than {@code limits.rejects} allows. */
    TOO_MANY_REJECTS,
    /** Cassandra gave up a read among tombstones. */
    TOMBSTONES,
    /** A database, a worker or the work folder is out of reach. */
    UNREACHABLE,
    /** Another run holds a table's lease. */
    LEASED,
    INTERRUPTED;

    /** Whether the other tables of a run cannot go on either. */
    public boolean stopsAllTables() {
      return this == UNREACHABLE || this == LEASED || this == INTERRUPTED;
    }

    /** Whether the same command can succeed with nothing mended. */
    public boolean canPass() {
      return this != MISTAKE && this != TOO_MANY_REJECTS && this != TOMBSTONES;
    }
  }

  private final Kind kind;
  private final List<String> grants;

  public Failure(Kind kind, String message) {
    this(kind, message, null);
  }

  public Failure(Kind kind, String message, @Nullable Throwable cause) {
    this(kind, message, cause, List.of());
  }

  private Failure(Kind kind, String message, @Nullable Throwable cause, List<String> grants) {
    super(message, cause);
    this.kind = kind;
    this.grants = grants;
  }

  public static Failure mistake(String message) {
    return new Failure(Kind.MISTAKE, message);
  }

  /** Several mistakes at once, a line each. */
  public static Failure mistakes(List<String> messages) {
    return mistake(String.join("\n", messages));
  }

  public static Failure stopped(String message) {
    return new Failure(Kind.STOPPED, message);
  }

  public static Failure stopped(String message, Throwable cause) {
    return new Failure(Kind.STOPPED, message, cause);
  }

  public static Failure interrupted() {
    return new Failure(Kind.INTERRUPTED, "Interrupted.");
  }

  /** Marks the thread as interrupted again, which catching the exception undid. */
  public static Failure interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new Failure(Kind.INTERRUPTED, "Interrupted.", cause);
  }

  /** The same failure, with the GRANT statements that would mend it. */
  public Failure needing(List<String> statements) {
    return new Failure(kind, getMessage(), getCause(), List.copyOf(statements));
  }

  public Kind kind() {
    return kind;
  }

  public List<String> grants() {
    return grants;
  }

  public Exit exit() {
    return kind == Kind.MISTAKE ? Exit.MISTAKE : Exit.STOPPED;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
