<?php
// Many writes share one address, so PHP's own log cannot tell them apart.
error_log(sprintf('action=%s %s', $_REQUEST['action'] ?? '', $_SERVER['REQUEST_URI'] ?? ''));
