<?php
const DB_NAME = 'wordpress';
const DB_USER = 'root';
const DB_PASSWORD = '';
const DB_CHARSET = 'utf8mb4';
define('DB_HOST', 'localhost:' . getenv('SITE_SOCKET'));
$table_prefix = 'wp_';

define('WP_SITEURL', getenv('SITE_URL'));
define('WP_HOME', getenv('SITE_URL'));

const AUTOMATIC_UPDATER_DISABLED = true;
const DISABLE_WP_CRON = true;
const WP_HTTP_BLOCK_EXTERNAL = true;

require_once ABSPATH . 'wp-settings.php';
