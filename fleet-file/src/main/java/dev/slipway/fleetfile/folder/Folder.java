package dev.slipway.fleetfile.folder;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.hosts.kubekey.KubeSphere;
import java.util.List;
import java.util.Map;

/**
 * All that the files beside a Fleet describe. It may be trusted only if no finding is an error.
 *
 * @param onHosts the KubeKey clusters that the Fleet names, each under the name that it gets
 * @param names of the clusters on hosts and on AWS
 * @param components by member, for those that are not KubeKey clusters
 * @param objects for the hub, in the order in which they are applied
 * @param findings beside those of {@code onHosts}
 */
public record Folder(
    FleetSpec fleet,
    KubeKeyFiles.Result onHosts,
    List<AwsCluster> onAws,
    Map<Source, String> names,
    Map<String, KubeSphere> components,
    List<HubObject> objects,
    Coverage coverage,
    List<Finding> findings) {}
