# Logs a projectile for `ballref check --axes godot`. This file has not been run in Godot.
# For Godot 4: add it as a child of the RigidBody3D, and free it when the body hits something.
extends Node

var _log: FileAccess
var _tick: int = 0

@onready var _body: RigidBody3D = get_parent()


func _ready() -> void:
	_log = FileAccess.open("user://shot.csv", FileAccess.WRITE)
	_log.store_line("t,x,y,z,vx,vy,vz")


# This comes before each physics step, so the first row is the muzzle.
func _physics_process(delta: float) -> void:
	var r: Vector3 = _body.global_position
	var v: Vector3 = _body.linear_velocity
	var row: Array[float] = [_tick * delta, r.x, r.y, r.z, v.x, v.y, v.z]
	_log.store_line("%.9f,%.9f,%.9f,%.9f,%.9f,%.9f,%.9f" % row)
	_tick += 1


func _exit_tree() -> void:
	_log.close()
