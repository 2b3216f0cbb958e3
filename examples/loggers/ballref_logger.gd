# Logs projectiles for `ballref check --axes godot`, all into user://shots.csv, each with an id.
# Add it as a child of the RigidBody3D. It needs Godot 4.1 or later, and was run in 4.6.
extends Node

static var _file: FileAccess
static var _shot_count: int = 0

var _id: int
var _tick: int
var _logged_frame: int
var _was_at_rest: bool
var _body: RigidBody3D


func _enter_tree() -> void:
	_body = get_parent()
	process_physics_priority = -1000000  # before any script changes the velocity
	if _file == null:
		_file = FileAccess.open("user://shots.csv", FileAccess.WRITE)
		_file.store_line("id,t,x,y,z,vx,vy,vz")
	start_shot()


## Call this when you fire a pooled body that never left the tree.
func start_shot() -> void:
	_shot_count += 1
	_id = _shot_count
	_tick = 0
	_logged_frame = -1
	_was_at_rest = false
	# A body fired in a physics frame is stepped before its first _physics_process.
	if Engine.is_in_physics_frame():
		_log_row.call_deferred()


func _physics_process(_delta: float) -> void:
	if _tick == 0 and (_was_at_rest or _velocity() == Vector3.ZERO):
		_log_row.call_deferred()  # a script may yet launch it in this frame
	else:
		_log_row()


func _exit_tree() -> void:
	_file.flush()


# The server knows of an impulse at once; the node only after the next step.
func _velocity() -> Vector3:
	return PhysicsServer3D.body_get_state(
			_body.get_rid(), PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY)


func _log_row() -> void:
	if _logged_frame == Engine.get_physics_frames() or not is_inside_tree():
		return
	if _tick == 0 and _velocity() == Vector3.ZERO:
		_was_at_rest = true  # not fired yet
		return
	_logged_frame = Engine.get_physics_frames()
	var t: float = _tick * get_physics_process_delta_time()
	var r: Vector3 = _body.global_position
	var v: Vector3 = _velocity()
	_file.store_line("%d,%.9f,%.9f,%.9f,%.9f,%.9f,%.9f,%.9f" % [_id, t, r.x, r.y, r.z, v.x, v.y, v.z])
	_tick += 1
