package dev.slipway.aws.cloud.resource;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One change to one resource, as data. */
public sealed interface Task {
  Key key();

  /** Unique in a plan. */
  String id();

  /** The ids of the tasks that must succeed first. */
  List<String> needs();

  boolean destructive();

  /**
   * Makes a resource, or brings one to what is wanted.
   *
   * @param found null if there is none
   */
  record Converge<S extends Record>(
      Wanted<S> wanted,
      @Nullable Found<S> found,
      List<Difference> differences,
      boolean destructive,
      List<String> needs)
      implements Task {
    @Override
    public Key key() {
      return wanted.key();
    }

    @Override
    public String id() {
      return slug(key());
    }
  }

  /** Deletes a resource of ours. */
  record Remove<S extends Record>(Found<S> found, boolean destructive, List<String> needs)
      implements Task {
    @Override
    public Key key() {
      return found.key();
    }

    @Override
    public String id() {
      return slug(key()) + "/remove/" + found.id();
    }
  }

  private static String slug(Key key) {
    return "aws/" + key.kind().word().toLowerCase(Locale.ROOT).replace(' ', '-') + "/" + key.name();
  }
}
