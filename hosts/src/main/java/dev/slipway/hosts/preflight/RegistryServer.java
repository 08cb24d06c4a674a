package dev.slipway.hosts.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.text.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;

/**
 * One place where containerd looks for a registry's images.
 *
 * @param api the URL below which its repositories lie
 */
record RegistryServer(HttpUrl api, boolean isMirror, boolean skipsVerify, Registry.Auth auth) {
  private static final String HUB_SERVER = "registry-1.docker.io";
  private static final Set<String> HUB_ALIASES = Set.of(HUB_SERVER, "index.docker.io");
  private static final Registry.Auth ANONYMOUS =
      new Registry.Auth("", Secret.NONE, false, false, "", "", Secret.NONE);

  /** In the order in which they are tried: the mirrors, and then the registry itself. */
  static List<RegistryServer> of(Registry settings, String registry) {
    List<RegistryServer> servers = new ArrayList<>();
    for (String mirror : entryFor(settings.mirrors(), registry).orElse(List.of())) {
      servers.addAll(at(settings, mirror, true));
    }
    servers.addAll(
        at(settings, registry.equals(ImageName.DOCKER_HUB) ? HUB_SERVER : registry, false));
    return servers;
  }

  private static List<RegistryServer> at(Registry settings, String address, boolean isMirror) {
    String place = address.replaceFirst("^\\w+://", "").replaceFirst("/+$", "");
    String path = place.matches(".*/v2|[^/]+/v2/.+") ? "" : "/v2";
    Registry.Auth auth = entryFor(settings.auths(), place).orElse(ANONYMOUS);
    boolean insecure =
        settings.insecure().stream().map(RegistryServer::hostOf).anyMatch(hostOf(place)::equals);
    List<String> schemes;
    if (address.contains("://")) {
      schemes = List.of(address.substring(0, address.indexOf(':')));
    } else if (auth.plainHttp()) {
      schemes = List.of("http");
    } else {
      schemes = insecure ? List.of("https", "http") : List.of("https");
    }
    return schemes.stream()
        .flatMap(scheme -> Stream.ofNullable(HttpUrl.parse(scheme + "://" + place + path)))
        .map(api -> new RegistryServer(api, isMirror, insecure || auth.skipTlsVerify(), auth))
        .toList();
  }

  private static <T> Optional<T> entryFor(Map<String, T> byRegistry, String registry) {
    return byRegistry.entrySet().stream()
        .filter(entry -> hostOf(entry.getKey()).equals(hostOf(registry)))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** Users write registries with a scheme or a path too. */
  private static String hostOf(String registry) {
    String host = registry.replaceFirst("^\\w+://", "").replaceFirst("/.*", "");
    return HUB_ALIASES.contains(host) ? ImageName.DOCKER_HUB : host;
  }

  HttpUrl manifest(ImageName image) {
    HttpUrl.Builder url =
        api.newBuilder()
            .addPathSegments(image.repository())
            .addPathSegment("manifests")
            .addPathSegment(image.reference());
    return (isMirror ? url.addQueryParameter("ns", image.registry()) : url).build();
  }

  /** The value of an Authorization header; "" without a login. */
  String basicLogin() {
    return auth.username().isEmpty()
        ? ""
        : Credentials.basic(auth.username(), auth.password().reveal(), UTF_8);
  }

  @Override
  public String toString() {
    return api.scheme() + "://" + Addresses.withPort(api.host(), api.port());
  }
}
