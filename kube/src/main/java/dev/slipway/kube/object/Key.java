package dev.slipway.kube.object;

import java.util.Comparator;

/**
 * Names an object within its kind.
 *
 * @param namespace "" for a cluster-scoped object
 */
public record Key(String namespace, String name) implements Comparable<Key> {
  private static final Comparator<Key> ORDER =
      Comparator.comparing(Key::namespace).thenComparing(Key::name);

  /** The key of a cluster-scoped object. */
  public static Key of(String name) {
    return new Key("", name);
  }

  @Override
  public int compareTo(Key other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}
