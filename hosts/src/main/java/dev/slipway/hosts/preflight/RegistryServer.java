package dev.slipway.hosts.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.RegistryEndpoint;
import dev.slipway.kube.object.ImageName;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;

/**
 * One place where containerd looks for a registry's images.
 *
 * @param api the URL below which its repositories lie
 */
record RegistryServer(HttpUrl api, boolean isMirror, boolean skipsVerify, Registry.Auth auth) {
  /** In the order in which they are tried: the mirrors, and then the registry itself. */
  static List<RegistryServer> of(Registry settings, String registry) {
    return RegistryEndpoint.of(settings, registry).stream().flatMap(RegistryServer::at).toList();
  }

  private static Stream<RegistryServer> at(RegistryEndpoint endpoint) {
    String path = endpoint.overridesPath() || endpoint.place().endsWith("/v2") ? "" : "/v2";
    return endpoint.urls().stream()
        .flatMap(url -> Stream.ofNullable(HttpUrl.parse(url + path)))
        .map(
            api ->
                new RegistryServer(
                    api, endpoint.isMirror(), endpoint.skipsVerify(), endpoint.auth()));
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
