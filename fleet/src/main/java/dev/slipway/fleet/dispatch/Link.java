package dev.slipway.fleet.dispatch;

import static java.util.Objects.requireNonNull;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.member.Members;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.control.Pace;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The hub's hold on one member: a cache for each kind that it was asked to carry. */
public final class Link implements AutoCloseable {
  private static final Query MANAGED = Query.ALL.labelled(Marks.MANAGED + "=true");

  /** Whether objects of a kind can be handled on the member right now. */
  public sealed interface Availability {
    record Open(Copies copies) implements Availability {}

    /** Too early to say. The listener hears when that changes. */
    record Pending() implements Availability {}

    /** The member says that it has no such kind, and so it has no such objects. */
    record NotServed() implements Availability {}

    record Closed(String why) implements Availability {}

    /** What there is to report without a call on the member; empty if open, or too early to say. */
    default Optional<Delivery> foregone(Kind kind, boolean removing) {
      return switch (this) {
        case Open _, Pending _ -> Optional.empty();
        case Closed(String why) -> Optional.of(Delivery.waiting(why, null));
        case NotServed _ ->
            Optional.of(removing ? Delivery.REMOVED : Delivery.failed(notServed(kind), null));
      };
    }
  }

  /** Hears of changes on the member. It must do no more than add keys to a queue. */
  public interface Listener {
    /** The copy as it is now, or as it last was. */
    void copyChanged(Ref ref, KubeObject copy);

    void kindChanged(Kind kind);
  }

  private record Carried(Informer<Copy> informer, KubeClient writer, Fence fence) {}

  private final Members.Access access;
  private final Listener listener;
  private final Runnable confirmLead;
  private final Throttle throttle = new Throttle();
  private final Map<Kind, Carried> carried = new HashMap<>();
  private final Set<Kind> answered = ConcurrentHashMap.newKeySet();
  private boolean closed;

  public Link(Members.Access access, Listener listener) {
    this(access, listener, () -> {});
  }

  Link(Members.Access access, Listener listener, Runnable confirmLead) {
    this.confirmLead = confirmLead;
    this.access = access;
    this.listener = listener;
  }

  /** What to tell a user whose object is of a kind that the member lacks. */
  public static String notServed(Kind kind) {
    return "The member does not serve " + kind + ".";
  }

  Members.Access access() {
    return access;
  }

  /** How many errands the member can take at once. */
  Pace pace() {
    return throttle;
  }

  public Availability reach(Kind kind) {
    if (access instanceof Members.Access.Missing(String why)) {
      return new Availability.Closed(why);
    }

    KubeClient client = ((Members.Access.Granted) access).client();
    Carried own = carry(client, kind);
    if (own == null || !answered.contains(kind)) {
      return new Availability.Pending();
    }
    Informer<Copy> informer = own.informer();
    return switch (informer.state()) {
      case Informer.State.Synced(Resource resource) ->
          new Availability.Open(new Copies(own.writer(), resource, informer.cache(), own.fence()));
      case Informer.State.NotServed _ -> new Availability.NotServed();
      case Informer.State.Unknown(String why) ->
          new Availability.Closed(
              "Its %s objects cannot be listed: %s.".formatted(kind.name(), why));
    };
  }

  /** As {@link #reach(Kind)}, but for a removal any version of the kind will do. */
  public Availability reach(Kind kind, boolean removing) {
    return removing ? reachAnyVersion(kind) : reach(kind);
  }

  /**
   * For one object that somebody waits for, while its kind is {@link Availability.Pending}: asks
   * for that alone, since the whole list may take long.
   */
  Availability reachAhead(Kind kind, Key key) {
    if (!(access instanceof Members.Access.Granted(KubeClient client))) {
      return new Availability.Pending();
    }
    Carried own = carry(client, kind);
    Resource resource = client.discovery().find(kind).orElse(null);
    if (own == null || resource == null) {
      return new Availability.Pending();
    }
    Cache<Copy> cache = own.informer().cache();
    own.writer()
        .get(resource, key)
        .filter(copy -> copy.label(Marks.MANAGED).equals("true"))
        .ifPresent(cache::wrote);
    return new Availability.Open(new Copies(own.writer(), resource, cache, own.fence()));
  }

  /** For a removal: a member that has dropped this version still holds the copy in another. */
  private Availability reachAnyVersion(Kind kind) {
    Availability exact = reach(kind);
    if (!(exact instanceof Availability.NotServed
        && access instanceof Members.Access.Granted(KubeClient client))) {
      return exact;
    }
    return client.discovery().catalog().resources().stream()
        .map(Resource::kind)
        .filter(other -> other.name().equals(kind.name()) && other.group().equals(kind.group()))
        .findFirst()
        .map(this::reach)
        .orElse(exact);
  }

  @Override
  public synchronized void close() {
    closed = true;
    carried.values().forEach(each -> each.informer().close());
  }

  private synchronized @Nullable Carried carry(KubeClient client, Kind kind) {
    return closed ? null : carried.computeIfAbsent(kind, _ -> inform(client, kind));
  }

  private Carried inform(KubeClient client, Kind kind) {

    Informer<Copy> informer = new Informer<>(client, kind, MANAGED, Copy::of);
    informer
        .cache()
        .listen(
            (key, before, after) ->
                listener.copyChanged(
                    Ref.of(kind, key), requireNonNull(after == null ? before : after).object()));
    informer.onStateChange(
        () -> {
          answered.add(kind);
          listener.kindChanged(kind);
        });
    informer.start();
    return new Carried(informer, client.timed(throttle::answered), new Fence(confirmLead));
  }
}
