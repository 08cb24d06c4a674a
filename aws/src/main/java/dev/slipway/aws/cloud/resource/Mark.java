package dev.slipway.aws.cloud.resource;

import dev.slipway.aws.spec.Names;
import dev.slipway.core.text.Fnv;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The tags by which a later run knows a resource, since nothing else records what we made. */
public record Mark(Names names, String region) {
  /** Which of the cluster's resources it is. People edit the tag "Name", so that cannot say. */
  public static final String NAME = "slipway.dev/name";

  /** The most tags by which any resource exceeds what {@link Names#tags} gives a group. */
  public static final int MORE_TAGS = 3;

  private static final String REGION = "slipway.dev/region";

  /** A short hash of each key that the file set, to tell its tags from other tools' later. */
  private static final String FROM_FILE = "slipway.dev/tags";

  /** The same of the routes or policies that the file gave, which have no tags themselves. */
  private static final String PARTS = "slipway.dev/parts";

  private static final int HASH_LENGTH = 4;

  /** The one test of ownership. Filters in calls only save traffic. */
  public boolean isOn(Map<String, String> tags) {
    return names.cluster().equals(tags.get(Names.OWNER_TAG))
        && region.equals(tags.getOrDefault(REGION, region));
  }

  /**
   * Whether Kubernetes's controllers, or kOps, have marked it as this cluster's and we have not.
   */
  public boolean isOnlyClusters(Map<String, String> tags) {
    return "owned".equals(tags.get(names.clusterTag())) && !tags.containsKey(Names.OWNER_TAG);
  }

  /** Whether the cloud controller has made this balancer or target group for a Service. */
  public boolean isServices(Map<String, String> tags) {
    return isOnlyClusters(tags) && tags.containsKey("kubernetes.io/service-name");
  }

  boolean covers(Found<?> found) {
    return isOn(found.tags())
        || (found.kind().is(Trait.MADE_BY_CLUSTER) && isOnlyClusters(found.tags()));
  }

  /** All tags that the resource should have. */
  Map<String, String> tagsOf(Wanted<?> wanted) {
    if (wanted.kind().is(Trait.PART)) {
      return Map.of();
    }
    Map<String, String> tags = new TreeMap<>(wanted.tags());
    Set<String> always = names.tags("", Map.of()).keySet();
    String hashes =
        tags.keySet().stream()
            .filter(key -> !always.contains(key))
            .map(Mark::hash)
            .collect(Collectors.joining(" "));
    if (!hashes.isEmpty()) {
      tags.put(FROM_FILE, hashes);
    }
    tags.put(NAME, wanted.name());
    if (wanted.kind().is(Trait.GLOBAL)) {
      tags.put(REGION, region);
    }
    return tags;
  }

  /** What must change in a resource's tags. Those that others added are left alone. */
  List<Difference> retagging(Found<?> found, Wanted<?> wanted) {
    if (wanted.kind().is(Trait.PART)) {
      return List.of();
    }
    Map<String, String> tags = tagsOf(wanted);
    Set<String> set = Set.copyOf(List.of(found.tags().getOrDefault(FROM_FILE, "").split(" ")));
    Map<String, String> ours = new TreeMap<>(found.tags());
    ours.keySet()
        .removeIf(
            key -> !tags.containsKey(key) && !key.equals(FROM_FILE) && !set.contains(hash(key)));
    return Fields.betweenMaps("tag", ours, tags);
  }

  /** Whether the tag is only about the resource that has it. */
  public static boolean isOwn(String tag) {
    return tag.equals(NAME) || tag.equals(FROM_FILE);
  }

  static boolean isBookkeeping(Difference tag) {
    return tag.entry().equals(FROM_FILE) || tag.entry().equals(PARTS);
  }

  /** The tag by which {@link #partsAmong} knows these parts of a resource later. */
  public static Map<String, String> ofParts(Collection<String> parts) {
    return parts.isEmpty()
        ? Map.of()
        : Map.of(
            PARTS,
            parts.stream().map(Mark::hash).distinct().sorted().collect(Collectors.joining(" ")));
  }

  /** Those parts of a resource with these tags that a file once asked for. */
  public static List<String> partsAmong(Collection<String> parts, Map<String, String> tags) {
    List<String> hashes = List.of(tags.getOrDefault(PARTS, "").split(" "));
    return parts.stream().filter(part -> hashes.contains(hash(part))).toList();
  }

  private static String hash(String key) {
    String digits = Integer.toUnsignedString(Fnv.hash(key), Character.MAX_RADIX);
    return digits.substring(Math.max(0, digits.length() - HASH_LENGTH));
  }
}
