package dev.ora2cass.target;

/** The right to write, which lasts a few seconds at a time. No request is sent without it. */
public interface WritePermit {
  boolean isValid();

  /** Returns once the permit is valid. Throws a {@link Failure} if it is lost. */
  void renew();
}
