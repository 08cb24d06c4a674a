package dev.slipway.fleet.dispatch;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.kinds.Interpreter;
import dev.slipway.fleet.kinds.Interpreters;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.render.Manifests;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.kube.object.Subset;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The hub's objects of one kind on one member, and every write to them. Each names the version that
 * it was decided on, so one that is held up on its way cannot land on a later leader's.
 */
public final class Copies {
  /** How soon to look again at an object that is not marked as ours, since no watch tells of it. */
  public static final Duration FOREIGN_CHECK = Duration.ofSeconds(5);

  /** On a member's namespace: it holds objects that were preserved, so it is never deleted. */
  private static final String HOLDS_PRESERVED = "slipway.dev/holds-preserved";

  private static final int ATTEMPTS = 5;

  private final KubeClient member;
  private final Resource resource;
  private final Cache<Copy> cache;

  private final Fence fence;
  private final Interpreter rules;

  Copies(KubeClient member, Resource resource, Cache<Copy> cache, Fence fence) {
    this(member, resource, cache, fence, Kinds.of(resource.kind()));
  }

  private Copies(
      KubeClient member, Resource resource, Cache<Copy> cache, Fence fence, Interpreter rules) {
    this.fence = fence;
    this.rules = rules;
    this.member = member;
    this.resource = resource;
    this.cache = cache;
  }

  /** The same, retaining what these rules say. */
  public Copies by(Interpreters interpreters) {
    return new Copies(member, resource, cache, fence, interpreters.of(resource.kind()));
  }

  public Resource resource() {
    return resource;
  }

  /** The copy as last seen, if it is marked as managed. */
  public @Nullable KubeObject seen(Key key) {
    return cache.get(key).map(Copy::object).orElse(null);
  }

  /**
   * Makes the member hold the manifest, with no call at all if it does already.
   *
   * @param owner a label that proves an object ours even if it has lost the managed label
   */
  public Delivery put(ObjectNode manifest, Map.Entry<String, String> owner) {
    KubeObject wanted = new KubeObject(manifest);
    Optional<Copy> cached = cache.get(wanted.key());
    if (cached.isPresent()) {
      return update(manifest, cached.get());
    }
    fence.beforeCreating(wanted.key());
    Optional<KubeObject> created = member.applyIfAbsent(resource, manifest);
    if (created.isPresent()) {
      return Delivery.applied(fence.agree(cache.wrote(created.get()).object()));
    }
    Copy there = ask(wanted.key()).orElse(null);
    if (there == null) {
      return Delivery.failed("The object changed on the member while it was being applied.", null);
    }
    if (there.isManaged()
        || there.has(owner)
        || wanted.annotation(Marks.CONFLICT_RESOLUTION).equals(Manifests.OVERWRITE)) {
      return update(manifest, there);
    }
    if (resource.equals(Resource.NAMESPACES) && !there.object().terminating()) {
      // The member's own namespace serves as well, and stays the member's.
      return Delivery.applied(there.object());
    }
    return Delivery.failed(
        "%s exists on the member already, and is not managed by the hub. Delete it there, or adopt it with conflictResolution: Overwrite."
            .formatted(there.object()),
        null);
  }

  /**
   * For a member to which dispatching is suspended: says whether it is behind, and writes nothing.
   */
  public Delivery compare(ObjectNode manifest) {
    KubeObject wanted = new KubeObject(manifest);
    KubeObject copy = seen(wanted.key());
    return copy != null
            && copy.annotation(Manifests.DIGEST).equals(wanted.annotation(Manifests.DIGEST))
        ? Delivery.applied(copy)
        : Delivery.waiting("Dispatching is suspended.", copy);
  }

  /** Whether {@link #remove} would change anything. */
  boolean holds(Key key, Map.Entry<String, String> owner) {
    return ask(key).filter(copy -> copy.isRemovableBy(owner)).isPresent();
  }

  /** Deletes the copy, or only takes the hub's marks off it. What lacks them is left alone. */
  public void remove(Key key, Map.Entry<String, String> owner, boolean preserve) {
    Optional<Copy> cached = cache.get(key).filter(copy -> copy.isRemovableBy(owner));
    boolean deleted =
        cached.isPresent()
            && !preserve
            && !resource.equals(Resource.NAMESPACES)
            && deleteUnchanged(cached.get());
    if (!deleted) {
      // The cache may lack a write whose answer was lost, so only the member can say "none".
      ask(key)
          .ifPresent(
              found -> {
                if (persistently(found, copy -> letGo(copy, owner, preserve, true)).isEmpty()) {
                  // A copy that never holds still must go too.
                  fence.confirm();
                  ask(key).ifPresent(now -> letGo(now, owner, preserve, false));
                }
              });
    }
    fence.forget(key);
  }

  private Delivery letGo(
      Copy copy, Map.Entry<String, String> owner, boolean preserve, boolean ifUnchanged) {
    KubeObject object = copy.object();
    if (copy.isRemovableBy(owner)) {
      fence.beforeChanging(object);
      if (preserve || !object.annotation(HOLDS_PRESERVED).isEmpty()) {
        protectNamespaceOf(object);
        ObjectNode patch = Manifests.unmarking(object);
        member.merge(resource, object.key(), ifUnchanged ? onVersion(patch, object) : patch);
      } else if (ifUnchanged) {
        member.deleteUnchanged(resource, object);
      } else {
        member.delete(resource, object);
      }
    }
    return Delivery.REMOVED;
  }

  /**
   * The member's controllers write a copy's status all the time, and each write is a new version.
   * Empty if they were first every time.
   */
  private Optional<Delivery> persistently(Copy first, Function<Copy, Delivery> write) {
    Copy copy = first;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        return Optional.of(write.apply(copy));
      } catch (ApiException e) {
        if (!e.conflict()) {
          throw e;
        }
        copy =
            ask(first.object().key())
                .filter(now -> now.object().uid().equals(first.object().uid()))
                .orElseThrow(() -> e);
      }
    }
    return Optional.empty();
  }

  private static ObjectNode onVersion(ObjectNode write, KubeObject seen) {
    write.withObjectProperty("metadata").put("resourceVersion", seen.resourceVersion());
    return write;
  }

  private Optional<Copy> ask(Key key) {
    return member.get(resource, key).map(Copy::of);
  }

  /** The usual way, in one call. False if the copy is no longer as the cache has it. */
  private boolean deleteUnchanged(Copy copy) {
    fence.beforeChanging(copy.object());
    try {
      member.deleteUnchanged(resource, copy.object());
      return true;
    } catch (ApiException e) {
      if (e.conflict()) {
        return false;
      }
      throw e;
    }
  }

  private Delivery update(ObjectNode rendered, Copy seen) {
    // Each of the changes that were in the way brings another try.
    return persistently(seen, copy -> layOver(rendered, copy))
        .orElseGet(
            () ->
                Delivery.waiting(
                    "The copy changes on the member faster than it can be written.",
                    seen.object()));
  }

  private Delivery layOver(ObjectNode rendered, Copy copy) {
    KubeObject observed = copy.object();
    if (observed.terminating()) {
      return Delivery.waiting("An older copy is still being deleted on the member.", null);
    }
    Takeover takeover = new Takeover(member, resource, rules);
    ObjectNode manifest = takeover.fit(rendered, copy);
    if (Subset.contains(observed.json(), manifest)) {
      return Delivery.applied(fence.agree(observed));
    }
    fence.beforeChanging(observed);
    // The UID keeps this from landing on someone else's object of the same name.
    manifest.withObjectProperty("metadata").put("uid", observed.uid());
    KubeObject base =
        copy.inherited() ? takeover.prepare(manifest, fence).orElse(observed) : observed;
    KubeObject written = member.apply(resource, onVersion(manifest, base));
    return Delivery.applied(fence.agree(cache.wrote(written).object()));
  }

  private void protectNamespaceOf(KubeObject copy) {
    if (!resource.namespaced()) {
      return;
    }
    member
        .get(Resource.NAMESPACES, Key.of(copy.namespace()))
        .filter(
            namespace ->
                !namespace.label(Marks.MANAGED).isEmpty()
                    && namespace.annotation(HOLDS_PRESERVED).isEmpty())
        .ifPresent(
            namespace -> {
              ObjectNode patch = Json.object();
              patch.putObject("metadata").putObject("annotations").put(HOLDS_PRESERVED, "true");
              member.merge(Resource.NAMESPACES, namespace.key(), patch);
            });
  }
}
