package dev.slipway.cluster.spec;

import dev.slipway.core.text.Secret;
import dev.slipway.kube.object.ImageName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One place where a node looks for a registry's images.
 *
 * @param place a host, perhaps with a port and a path
 * @param schemes in the order in which they are tried
 */
public record RegistryEndpoint(
    String place, List<String> schemes, boolean isMirror, boolean skipsVerify, Registry.Auth auth) {
  public static final Registry.Auth ANONYMOUS =
      new Registry.Auth("", Secret.NONE, false, false, "", "", Secret.NONE);

  private static final String HUB_SERVER = "registry-1.docker.io";
  private static final Set<String> HUB_ALIASES = Set.of(HUB_SERVER, "index.docker.io");

  /** In the order in which they are tried: the mirrors, and then the registry itself. */
  public static List<RegistryEndpoint> of(Registry settings, String registry) {
    return Stream.concat(
            entryFor(settings.mirrors(), registry).orElse(List.of()).stream()
                .map(mirror -> at(settings, mirror, true)),
            Stream.of(at(settings, serverOf(hostOf(registry)), false)))
        .toList();
  }

  private static RegistryEndpoint at(Registry settings, String address, boolean isMirror) {
    String place = address.replaceFirst("^\\w+://", "").replaceFirst("/+$", "");
    Registry.Auth auth = entryFor(settings.auths(), place).orElse(ANONYMOUS);
    boolean insecure =
        settings.insecure().stream().map(RegistryEndpoint::hostOf).anyMatch(hostOf(place)::equals);
    List<String> schemes;
    if (address.contains("://")) {
      schemes = List.of(address.substring(0, address.indexOf(':')));
    } else if (auth.plainHttp()) {
      schemes = List.of("http");
    } else {
      // As in Docker, an insecure registry may speak either unverified TLS or plain HTTP.
      schemes = insecure ? List.of("https", "http") : List.of("https");
    }
    return new RegistryEndpoint(
        serverOf(place), schemes, isMirror, insecure || auth.skipTlsVerify(), auth);
  }

  private static <T> Optional<T> entryFor(Map<String, T> byRegistry, String registry) {
    return byRegistry.entrySet().stream()
        .filter(entry -> hostOf(entry.getKey()).equals(hostOf(registry)))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** Users write registries with a scheme or a path too. The result is safe as a folder's name. */
  public static String hostOf(String name) {
    String host =
        name.replaceFirst("^\\w+://", "").replaceFirst("(?s)/.*", "").replaceFirst("^\\.*$", "_");
    return HUB_ALIASES.contains(host) ? ImageName.DOCKER_HUB : host;
  }

  /** Docker Hub answers under another name than its images bear. */
  public static String serverOf(String host) {
    return host.equals(ImageName.DOCKER_HUB) ? HUB_SERVER : host;
  }

  public List<String> urls() {
    return schemes.stream().map(scheme -> scheme + "://" + place).toList();
  }

  /** Whether its path holds the API's {@code /v2} already, with more behind it. */
  public boolean overridesPath() {
    return place.matches("[^/]+/v2/.+");
  }
}
