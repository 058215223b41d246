# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_kubectl_olm_global_optspecs
    string join \n color= n/namespace= A/all-namespaces from= global-namespace= timeout= no-cache v/verbose= kubeconfig= context= cluster= user= s/server= tls-server-name= token= as= as-uid= as-group= as-user-extra= certificate-authority= insecure-skip-tls-verify= client-certificate= client-key= request-timeout= disable-compression= cache-dir= authfile= registry-ca= plain-http= h/help V/version
end

function __fish_kubectl_olm_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_kubectl_olm_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_kubectl_olm_using_subcommand
    set -l cmd (__fish_kubectl_olm_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -s V -l version -d 'Print version'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "doctor" -d 'Show what is wrong, why, and how to fix it'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "catalogs" -d 'List the catalogs, with the cause when one is not ready'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "probe" -d 'Test a registry, layer by layer'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "validate" -d 'Show an operator\'s chain link by link, or predict what manifests would do'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "explain" -d 'Explain a plan, a Subscription, an extension, a message or a code'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "plan" -d 'Print rehearsed steps to install, upgrade, switch or remove an operator'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "leftovers" -d 'List what removed operators have left behind'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "resolve" -d 'Predict what OLM will install next, or the facts that prevent it'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "upgrades" -d 'List each operator\'s upgrade path, and what blocks it'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "packages" -d 'List the packages of the catalogs, or show one package'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "graph" -d 'Draw the upgrade graph of a package\'s channel'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "lint" -d 'Check a file-based catalog: the verdict of `opm validate`, and what it misses'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "diff" -d 'Show what differs between two clusters or dumps'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "mirror" -d 'Check or write an ImageSetConfiguration for oc-mirror'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "snapshot" -d 'Capture what a diagnosis reads, for offline use or a support case'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "completion" -d 'Set up Tab completion'
complete -c kubectl-olm -n "__fish_kubectl_olm_needs_command" -f -a "version" -d 'Print the plugin\'s version, without contacting a cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l wait -d 'Block until the operators run, for 10m or the time given' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l version -d 'The version or range that the named operator should be on' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l expect -d 'A YAML file with the versions that should run, and the findings that are known' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l contexts -d 'Read every kubeconfig context that matches one of these names or patterns' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l parallel -d 'How many contexts to read at a time' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''
markdown\t''
junit\t''
script\t'The repair, as a POSIX shell script'
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l fail-on -d 'The least severity that makes the exit code 1' -r -f -a "error\t''
warning\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l ignore -d 'Leave a finding out of the verdict and the exit code (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l fail-fast -d 'Stop waiting at the first error that cannot clear by itself'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l no-probe -d 'Open no port-forward to any registry'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l contexts -d 'Read every kubeconfig context that matches one of these names or patterns' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l parallel -d 'How many contexts to read at a time' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -s o -l output -d 'Output format' -r -f -a "text\t''
wide\t''
name\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l no-headers -d 'Leave out the table\'s header'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand catalogs" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and not __fish_seen_subcommand_from catalog" -f -a "catalog" -d 'Test whether a catalog\'s registry answers, and show the layer that fails'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l package -d 'The package to fetch with its head bundle [default: any]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l address -d 'Connect to this address directly, instead of a port-forward' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l image -d 'Probe a catalog\'s image, before it is rolled out: IMAGE, or oci:PATH' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l arch -d 'With --image, the architectures that it must run on [default: those of the nodes]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l all -d 'Probe every catalog in scope at once'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l deep -d 'Also stream every bundle and apply the rules of `lint`'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand probe; and __fish_seen_subcommand_from catalog" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -s f -l filename -d 'Predict what these manifests would do: a file, a folder, or - for standard input (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''
markdown\t''
junit\t''
script\t'The repair, as a POSIX shell script'
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l fail-on -d 'The least severity that makes the exit code 1' -r -f -a "error\t''
warning\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l ignore -d 'Leave a finding out of the verdict and the exit code (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l no-cluster -d 'With -f: use only the manifests, --catalog, and what OpenShift or upstream OLM comes with'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l strict -d 'With -f: exit 2 if anything could not be checked'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l no-probe -d 'Open no port-forward to any registry'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand validate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''
markdown\t''
junit\t''
script\t'The repair, as a POSIX shell script'
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l fail-on -d 'The least severity that makes the exit code 1' -r -f -a "error\t''
warning\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l ignore -d 'Leave a finding out of the verdict and the exit code (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l no-probe -d 'Open no port-forward to any registry'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand explain" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -f -a "install" -d 'Install a package, at exactly one version if you name it'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -f -a "upgrade" -d 'Take an operator to one version, hop by hop, and stop there'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -f -a "switch" -d 'Change the channel or the catalog of an operator, or of many'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and not __fish_seen_subcommand_from install upgrade switch uninstall" -f -a "uninstall" -d 'Remove an operator, and the dependencies that nothing else needs'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l version -d 'Install this version and stay on it [default: follow the channel]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l channel -d 'The channel to follow [default: the package\'s, or one with the version]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l source -d 'The catalog to install from' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l target-namespace -d 'The namespaces to watch [default: all, or else its own]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''
markdown\t''
junit\t''
script\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l olm-v1 -d 'Install a ClusterExtension from a ClusterCatalog'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l to -d 'The version to stop at [default: the head of its channel]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l move-to -d 'Move it to this namespace, away from pinned neighbours' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''
markdown\t''
junit\t''
script\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from upgrade" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l channel -d 'The new channel' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l source -d 'The new catalog' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''
markdown\t''
junit\t''
script\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l all -d 'Switch every operator of a catalog'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from switch" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''
markdown\t''
junit\t''
script\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l delete-operands -d 'Save and delete its custom resources, in all namespaces'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l delete-crds -d 'Save and delete its CRDs'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand plan; and __fish_seen_subcommand_from uninstall" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand leftovers" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand resolve" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l openshift -d 'List only the operators that block the cluster\'s upgrade to this release' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l catalog-at -d 'With --openshift: a catalog\'s content under one release (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l contexts -d 'Read every kubeconfig context that matches one of these names or patterns' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l parallel -d 'How many contexts to read at a time' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -s o -l output -d 'Output format' -r -f -a "text\t''
wide\t''
name\t''
json\t''
yaml\t''
markdown\t''
csv\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l olm-v1 -d 'Show instead whether OLM v1 could install each operator of OLM v0, and why not'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l pull -d 'With --openshift: pull each catalog\'s image for every release on the way, by its tag v4.N'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l no-headers -d 'Leave out the table\'s header'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand upgrades" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l dir -d 'Read this folder, file, docker://IMAGE or oci:PATH, and no cluster' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l image -d 'Read this catalog image, and no cluster' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l source -d 'Read only this catalog. With --dir or --image, the name that it is served under' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l channel -d 'With -o manifests, the channel to subscribe to [default: the package\'s]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l target-namespace -d 'With -o manifests, the namespaces to watch [default: all, or else its own]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -s o -l output -d 'Output format' -r -f -a "text\t''
wide\t''
name\t''
json\t''
yaml\t''
manifests\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l olm-v1 -d 'Read only ClusterCatalogs. With --dir or --image, read it by OLM v1\'s rules'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l no-headers -d 'Leave out the table\'s header'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand packages" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l dir -d 'Read this folder, file, docker://IMAGE or oci:PATH, and no cluster' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l image -d 'Read this catalog image, and no cluster' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l source -d 'Read only this catalog. With --dir or --image, the name that it is served under' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l catalog -d 'Take a catalog\'s content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for a ClusterCatalog. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l channel -d 'The channel to draw [default: that of a Subscription, or the package\'s]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l installed -d 'Mark this version or CSV as installed [default: those of the Subscriptions]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -s o -l output -d 'Output format' -r -f -a "text\t''
mermaid\t''
dot\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l olm-v1 -d 'Read only ClusterCatalogs. With --dir or --image, read it by OLM v1\'s rules'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l full -d 'Draw every version and edge, however long the channel is'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand graph" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l against -d 'Also warn about what was removed since OLD: content as above, or a CatalogSource as NAMESPACE/NAME' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l fail-on -d 'The least severe problem that makes the exit code 1' -r -f -a "error\t''
warning\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l allow -d 'Leave out the warnings with these codes' -r -f -a "content-ignored\t''
schema-misspelled\t''
catalog-empty\t''
unservable\t''
requirement-malformed\t''
dependency-unmet\t''
api-repeated\t''
channel-unresolvable\t''
head-not-highest\t''
skiprange-unused\t''
upgrade-dead-end\t''
package-removed\t''
channel-removed\t''
default-channel-changed\t''
upgrade-path-lost\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''
sarif\t''
github\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand lint" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -f -a "check" -d 'Show what an ImageSetConfiguration keeps, and what that breaks'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and not __fish_seen_subcommand_from check plan" -f -a "plan" -d 'Write the smallest ImageSetConfiguration that serves clusters or packages'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l content -d 'Take this catalog\'s content from a folder, a file or another image, in place of a pull (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l fail-on -d 'The least severity that makes the exit code 1' -r -f -a "error\t''
warning\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -s o -l output -d 'Output format' -r -f -a "text\t''
wide\t'Also a table of what is kept'
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l no-cluster -d 'Read no cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l index -d 'Pull this catalog and mirror from it [default: what the cluster\'s catalogs serve] (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l content -d 'Take this catalog\'s content from a folder, a file or another image, in place of a pull (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -s o -l output -d 'Output format. Text and YAML are the ImageSetConfiguration itself' -r -f -a "text\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l pull -d 'Pull the images of the cluster\'s catalogs'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l no-cluster -d 'Read no cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l images -d 'List the images that the plan mirrors, and mark those named by tag'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand mirror; and __fish_seen_subcommand_from plan" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l force -d 'Replace the file if it exists'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l no-catalogs -d 'Leave out the content of catalogs that the diagnosis does not need'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l no-probe -d 'Open no connection to any registry'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand snapshot" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l dir -d 'With install, a folder on PATH to write to [default: that of kubectl-olm]' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l force -d 'With install, replace files that have other content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand completion" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -s o -l output -d 'Output format' -r -f -a "text\t''
json\t''
yaml\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -s n -l namespace -d 'Check this namespace and everything that affects it' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l from -d 'Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for standard input. Repeat it to combine dumps' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l global-namespace -d 'The namespace whose catalogs are visible to all namespaces [default: detected]' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l timeout -d 'The time limit of the whole run against a cluster; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -s v -l verbose -d 'Log each request and its time on stderr' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l as -d 'A user to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l as-uid -d 'A UID to impersonate' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l as-group -d 'A group to impersonate. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l as-user-extra -d 'An extra field of the impersonated user. May be repeated' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l certificate-authority -d 'The certificate authority\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l client-certificate -d 'A client certificate\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l client-key -d 'A client key\'s file' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l request-timeout -d 'The time limit of each request; 0 means none' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l disable-compression -d 'Do not ask the server to compress its responses' -r -f -a "true\t''
false\t''"
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l cache-dir -d 'Catalog content is cached in its folder `olm` [default: ~/.kube/cache]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l authfile -d 'The file with the credentials of image registries [default: podman\'s, then docker\'s]' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l registry-ca -d 'Also trust the CAs in this PEM file for image registries (repeatable)' -r -F
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l plain-http -d 'Reach this image registry without TLS (repeatable)' -r
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -s A -l all-namespaces -d 'Check the whole cluster'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -l no-cache -d 'Neither read nor write the cache of catalog content'
complete -c kubectl-olm -n "__fish_kubectl_olm_using_subcommand version" -s h -l help -d 'Print help (see more with \'--help\')'
