<?php

/**
 * Checks that every parameter, result and property in the given files declares a type, and that each such type exists.
 * PHP enforces those declarations when the tests run the code. Debian packages no static analyser for PHP.
 */

declare(strict_types=1);

$files = array_map(realpath(...), array_slice($argv, 1));
array_map(static fn (string $file): mixed => require $file, $files);

$isOurs = static fn (ReflectionClass|ReflectionFunction $found): bool => in_array($found->getFileName(), $files, true);
$functions = array_map(static fn (string $name) => new ReflectionFunction($name), get_defined_functions()['user']);
$functions = array_filter($functions, $isOurs);
$classes = array_map(static fn (string $name) => new ReflectionClass($name), get_declared_classes());

$types = [];
foreach (array_filter($classes, $isOurs) as $class) {
    $isOwn = static fn (ReflectionMethod|ReflectionProperty $member): bool => $member->class === $class->name;
    array_push($functions, ...array_filter($class->getMethods(), $isOwn));
    foreach (array_filter($class->getProperties(), $isOwn) as $property) {
        $types["$class->name::\$$property->name"] = $property->getType();
    }
}
foreach ($functions as $function) {
    $name = ($function instanceof ReflectionMethod ? "$function->class::" : '') . "$function->name()";
    if ($function->name !== '__construct') {
        $types["The result of $name"] = $function->getReturnType();
    }
    foreach ($function->getParameters() as $parameter) {
        $types["\$$parameter->name of $name"] = $parameter->getType();
    }
}

$exists = fn (string $name): bool => class_exists($name) || interface_exists($name);
$problems = 0;
foreach ($types as $place => $type) {
    foreach ($type instanceof ReflectionUnionType ? $type->getTypes() : [$type] as $part) {
        if (!$part instanceof ReflectionNamedType || !($part->isBuiltin() || $exists($part->getName()))) {
            fwrite(STDERR, "$place has no type, or one that does not exist.\n");
            $problems++;
        }
    }
}
exit($types === [] || $problems > 0 ? 1 : 0);
