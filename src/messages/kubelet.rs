//! What the kubelet and the scheduler write on pods and in their events.

use super::{ALL, wordings};

wordings! {
    /// The `reason` of a container's state.
    pub enum ContainerReason {
        PullFailed = "its image cannot be pulled" {
            r"^(?:ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull|ImageInspectError|RegistryUnavailable|SignatureValidationFailed)$",
                "kubelet images/types.go", ALL, "ImagePullBackOff";
        }
        CrashLoop = "it keeps crashing" {
            r"^CrashLoopBackOff$", "kubelet container/sync_result.go", ALL, "CrashLoopBackOff";
        }
        StartFailed = "it cannot be started" {
            r"^(?:RunContainerError|PostStartHookError)$", "kubelet container/sync_result.go", ALL, "RunContainerError";
        }
        CreateFailed = "it cannot be created" {
            r"^CreateContainer(?:Config)?Error$", "kubelet kuberuntime/kuberuntime_container.go", ALL,
                "CreateContainerConfigError";
        }
        OutOfMemory = "it ran out of memory" {
            r"^OOMKilled$", "CRI-O server/container_status.go", ALL, "OOMKilled";
        }
    }
}

wordings! {
    /// The `reason` of an event about a pod.
    pub enum PodEventReason {
        SetupFailed = "its volumes or its network cannot be set up" {
            r"^(?:FailedMount|FailedAttachVolume|FailedCreatePodSandBox|NetworkNotReady)$", "kubelet events/event.go", ALL,
                "FailedMount";
        }
        NodeExpected = "a node is being added or freed for it" {
            r"^(?:TriggeredScaleUp|Nominated)$", "cluster-autoscaler, Karpenter", ALL, "TriggeredScaleUp";
        }
        NodeNotReady = "its node is not ready" {
            r"^NodeNotReady$", "controller/util/node/controller_utils.go", ALL, "NodeNotReady";
        }
        Unhealthy = "a probe failed" {
            r"^Unhealthy$", "kubelet events/event.go", ALL, "Unhealthy";
        }
        Pulling = "it is pulling its image" {
            r"^Pulling$", "kubelet events/event.go", ALL, "Pulling";
        }
        Killing = "a container is being stopped" {
            r"^Killing$", "kubelet events/event.go", ALL, "Killing";
        }
        PullSecretMissing = "a pull secret does not exist" {
            r"^FailedToRetrieveImagePullSecret$", "kubelet kubelet_pods.go", "Kubernetes 1.28 and later",
                "FailedToRetrieveImagePullSecret";
        }
    }
}

wordings! {
    /// Why the node cannot set up a pod or create a container.
    pub enum SetupError {
        SecretMissing = "a Secret that the pod needs, or a key of it, does not exist" {
            r#"secrets? "(?<name>[^"]+)" not found"#, "kubelet kubelet_pods.go", ALL,
                r#"MountVolume.SetUp failed for volume "cert" : secret "tls" not found"# => { name: "tls" };
            r"find key \S+ in Secret \S+/(?<name>\S+)", "kubelet kubelet_pods.go", ALL,
                "couldn't find key url in Secret a/db" => { name: "db" };
        }
        ConfigMapMissing = "a ConfigMap that the pod needs, or a key of it, does not exist" {
            r#"config[mM]aps? "(?<name>[^"]+)" not found"#, "kubelet kubelet_pods.go", ALL,
                r#"configmap "settings" not found"# => { name: "settings" };
            r"find key \S+ in ConfigMap \S+/(?<name>\S+)", "kubelet kubelet_pods.go", ALL,
                "couldn't find key url in ConfigMap a/settings" => { name: "settings" };
        }
        RootUser = "the image runs as root, which the pod's runAsNonRoot forbids" {
            r"runAsNonRoot and image will run as root|runAsUser breaks non-root policy",
                "kubelet kuberuntime/security_context_others.go", ALL,
                "container has runAsNonRoot and image will run as root";
        }
        NamedUser = "the image names its user by a word, which the pod's runAsNonRoot cannot verify" {
            r"runAsNonRoot and image has non-numeric user", "kubelet kuberuntime/security_context_others.go", ALL,
                "container has runAsNonRoot and image has non-numeric user (app), cannot verify user is non-root";
        }
        PodNetwork = "the node cannot set up the pod's network" {
            r"failed to (?:setup network for sandbox|create pod network sandbox)|network is not ready",
                "CRI-O server/sandbox_network.go, containerd", ALL,
                "Failed to create pod sandbox: failed to setup network for sandbox: no IP addresses available";
        }
    }
}

wordings! {
    /// The message of an event about a probe.
    pub enum ProbeEvent {
        LivenessKill = "the container is restarted because its liveness probe fails" {
            r"Container (?<container>\S+) failed liveness probe", "kubelet kuberuntime/kuberuntime_manager.go", ALL,
                "Container main failed liveness probe, will be restarted" => { container: "main" };
        }
        StartupKill = "the container is restarted because its startup probe fails" {
            r"Container (?<container>\S+) failed startup probe", "kubelet kuberuntime/kuberuntime_manager.go", ALL,
                "Container main failed startup probe, will be restarted" => { container: "main" };
        }
        LivenessFailed = "the liveness probe fails" {
            r"Liveness probe (?:failed|errored)", "kubelet prober/prober.go", ALL, "Liveness probe failed: timeout";
        }
        StartupFailed = "the startup probe fails" {
            r"Startup probe (?:failed|errored)", "kubelet prober/prober.go", ALL, "Startup probe failed: timeout";
        }
    }
}
