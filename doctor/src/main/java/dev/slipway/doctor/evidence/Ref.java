package dev.slipway.doctor.evidence;

import dev.slipway.core.text.Prose;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Comparator;
import java.util.Locale;

/**
 * Names a thing that can be wrong: an object, which need not exist, or a part such as a host.
 *
 * @param kind bare for Kubernetes' own kinds, and with its group for all others
 * @param namespace "" outside namespaces
 */
public record Ref(String kind, String namespace, String name) implements Comparable<Ref> {
  private static final Comparator<Ref> ORDER =
      Comparator.comparing(Ref::namespace).thenComparing(Ref::kind).thenComparing(Ref::name);

  public static Ref of(KubeObject object) {
    return new Ref(kindOf(object.kind()), object.namespace(), object.name());
  }

  /** The namespace is dropped for a kind that has none. */
  public static Ref of(Resource resource, String namespace, String name) {
    return new Ref(kindOf(resource.kind()), resource.namespaced() ? namespace : "", name);
  }

  public static Ref of(Resource resource, String name) {
    return of(resource, "", name);
  }

  /** The same for every version of a kind. */
  public static String kindOf(Kind kind) {
    String group = kind.group();
    boolean builtIn = !group.contains(".") || group.endsWith(".k8s.io");
    return builtIn ? kind.name() : kind.name() + "." + group;
  }

  public boolean is(Resource resource) {
    return kind.equals(kindOf(resource.kind()));
  }

  /** As arguments of kubectl, such as {@code -n shop deployment/web}. */
  public String arguments() {
    return (namespace.isEmpty() ? "" : "-n " + Prose.shell(namespace) + " ")
        + Prose.shell(kind.toLowerCase(Locale.ROOT) + "/" + name);
  }

  @Override
  public int compareTo(Ref other) {
    return ORDER.compare(this, other);
  }

  /** As in a sentence, such as "Deployment shop/web". */
  @Override
  public String toString() {
    int dot = kind.indexOf('.');
    return (dot < 0 ? kind : kind.substring(0, dot)) + " " + new Key(namespace, name);
  }
}
