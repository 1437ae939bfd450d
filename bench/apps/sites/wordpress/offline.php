<?php
// No request, mail or update check leaves this site.
add_filter('pre_http_request', function () {
    return new WP_Error('offline', 'This site makes no requests.');
});
add_filter('pre_wp_mail', '__return_true');
add_filter('option_show_avatars', '__return_false');
foreach (['core', 'plugins', 'themes'] as $kind) {
    remove_action('admin_init', "_maybe_update_$kind");
}
